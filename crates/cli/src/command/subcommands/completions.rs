use bship_core::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::command::command_line::CommandLine;
use crate::command::console;

/// Print a tab-completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bship-bench completions bash > bship-bench.bash")]
pub(crate) struct Flags {
    /// The shell to print the script for
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Flags {
    pub(crate) fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut CommandLine::command(),
            "bship-bench",
            &mut script,
        );
        console::print(String::from_utf8_lossy(&script))
    }
}
