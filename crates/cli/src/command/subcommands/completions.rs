use bship_core::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::command::command_line::CommandLine;
use crate::command::console;

/// Print the script that lets a shell complete this command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bship-bench completions bash > bship-bench.bash")]
pub(crate) struct Flags {
    /// The shell that will read it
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
