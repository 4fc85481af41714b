#!/bin/sh
# One shard of a run for each task of a job array. The array must be 1-N, and DIR on a disk that
# all nodes share:
#
#     sbatch --array=1-100 cluster/slurm.sh DIR --strategies density --games 100000000
#     bship-bench merge DIR/* --out RUN
#
# A task that is requeued goes on where it stopped. To finish a run in which some tasks failed,
# submit the same line again: a shard that is complete is left as it is.
#
#SBATCH --job-name=bship-bench
#SBATCH --cpus-per-task=1
#SBATCH --mem=256M
#SBATCH --requeue
set -eu

shards=${1:?give the folder for the shards, then the arguments of bship-bench}
shift
index=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}

exec bship-bench "$@" --shard "$index/$SLURM_ARRAY_TASK_COUNT" --out "$shards/$index" \
    --threads "${SLURM_CPUS_PER_TASK:-1}" --resume --quiet
