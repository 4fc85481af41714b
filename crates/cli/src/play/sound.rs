//! Sounds for hits and sinkings. They are synthesised as WAV files and handed to the system's audio
//! player, so that the build needs no audio library.

use std::f32::consts::TAU;
use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use bship_core::Shot;
use bship_interactive::Exchange;
use tempfile::TempPath;

/// Programs that play the WAV file that they are given: macOS, PipeWire, PulseAudio, ALSA.
const PLAYERS: &[&str] = &["afplay", "pw-play", "paplay", "aplay"];
const SAMPLE_RATE: u32 = 22_050;
const AMPLITUDE: f32 = 12_000.0;
/// The factors on a tone's frequency for each side's shots.
const PERSON_PITCH: f32 = 1.0;
const COMPUTER_PITCH: f32 = 0.6;

/// A linear chirp: a sine wave that glides from one frequency to another, while it fades out.
#[derive(Clone, Copy)]
struct Tone {
    from_hertz: f32,
    to_hertz: f32,
    seconds: f32,
}

const HIT: Tone = Tone {
    from_hertz: 880.0,
    to_hertz: 440.0,
    seconds: 0.18,
};
const SINKING: Tone = Tone {
    from_hertz: 520.0,
    to_hertz: 110.0,
    seconds: 0.7,
};

impl Tone {
    /// The tone for the best result among one side's shots. Misses are silent.
    fn of(shots: &[Shot]) -> Option<Tone> {
        if shots.iter().any(|shot| shot.is_sunk()) {
            Some(SINKING)
        } else if shots.iter().any(|shot| shot.is_hit()) {
            Some(HIT)
        } else {
            None
        }
    }

    fn samples(self, pitch: f32) -> impl Iterator<Item = i16> {
        let count = (self.seconds * SAMPLE_RATE as f32) as u32;
        (0..count).map(move |index| {
            let progress = index as f32 / count as f32;
            let mean_hertz = self.from_hertz + (self.to_hertz - self.from_hertz) * progress / 2.0;
            let cycles = pitch * mean_hertz * progress * self.seconds;
            ((TAU * cycles).sin() * (1.0 - progress) * AMPLITUDE) as i16
        })
    }
}

/// Plays one sound at a time. It is silent if muted, or once every player has failed.
pub(crate) struct Speaker {
    /// The audio players that have not failed yet. The first is the one in use.
    players: &'static [&'static str],
    /// The running player, and its file, which is deleted when dropped.
    playing: Option<(Child, TempPath)>,
}

impl Speaker {
    pub(crate) fn new(is_on: bool) -> Speaker {
        Speaker {
            players: if is_on { PLAYERS } else { &[] },
            playing: None,
        }
    }

    /// Sounds the person's hit or sinking, then the computer's at a lower pitch.
    pub(crate) fn announce(&mut self, exchange: &Exchange) {
        if self.players.is_empty() {
            return;
        }

        let mut samples = Vec::new();
        if let Some(tone) = Tone::of(&exchange.person) {
            samples.extend(tone.samples(PERSON_PITCH));
        }
        if let Some(tone) = Tone::of(&exchange.computer) {
            samples.extend(tone.samples(COMPUTER_PITCH));
        }

        if !samples.is_empty() {
            self.silence();
            // If the sound cannot be played, the game goes on without it.
            self.playing = self.start(&samples).ok();
        }
    }

    /// Waits up to a second for the last sound to end.
    pub(crate) fn finish(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(1);
        while let Some((player, _)) = &mut self.playing
            && matches!(player.try_wait(), Ok(None))
            && Instant::now() < deadline
        {
            thread::sleep(Duration::from_millis(20));
        }
    }

    fn start(&mut self, samples: &[i16]) -> io::Result<(Child, TempPath)> {
        let mut file = tempfile::Builder::new().suffix(".wav").tempfile()?;
        file.write_all(&wav(samples))?;
        let path = file.into_temp_path();

        while let [name, others @ ..] = self.players {
            let spawned = Command::new(name)
                .arg(&path)
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn();
            match spawned {
                Ok(player) => return Ok((player, path)),
                Err(_) => self.players = others,
            }
        }
        Err(io::ErrorKind::NotFound.into())
    }

    fn silence(&mut self) {
        let Some((mut player, _file)) = self.playing.take() else {
            return;
        };
        // A player may be installed for a sound server that is not running.
        if matches!(player.try_wait(), Ok(Some(status)) if !status.success()) {
            self.players = self.players.get(1..).unwrap_or_default();
        }
        if player.kill().is_ok() {
            let _ = player.wait();
        }
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        self.silence();
    }
}

/// Encodes the samples as a WAV file with one channel of 16-bit PCM.
fn wav(samples: &[i16]) -> Vec<u8> {
    const PCM_FORMAT: u16 = 1;
    const CHANNELS: u16 = 1;
    const BYTES_PER_SAMPLE: u16 = 2;

    let mut format = Vec::new();
    format.extend(PCM_FORMAT.to_le_bytes());
    format.extend(CHANNELS.to_le_bytes());
    format.extend(SAMPLE_RATE.to_le_bytes());
    format.extend((SAMPLE_RATE * u32::from(BYTES_PER_SAMPLE)).to_le_bytes());
    format.extend(BYTES_PER_SAMPLE.to_le_bytes());
    format.extend((8 * BYTES_PER_SAMPLE).to_le_bytes());
    let data: Vec<u8> = samples
        .iter()
        .flat_map(|sample| sample.to_le_bytes())
        .collect();

    let mut body = b"WAVE".to_vec();
    body.extend(riff_chunk(b"fmt ", &format));
    body.extend(riff_chunk(b"data", &data));
    riff_chunk(b"RIFF", &body)
}

fn riff_chunk(name: &[u8], body: &[u8]) -> Vec<u8> {
    let length = body.len() as u32;
    [name, &length.to_le_bytes(), body].concat()
}
