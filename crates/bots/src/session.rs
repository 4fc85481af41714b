//! The conversation with one process of a bot: requests, answers and their time limits.

use std::time::Duration;

use bship_core::{Cause, Fault, printable};

use crate::evidence::{Evidence, Tail};
use crate::log::LogBuffer;
use crate::process::{Deadline, Exit, MAX_LINE_BYTES, Process};
use crate::size::Size;
use crate::wire;

/// How long a process that has failed gets to exit by itself, and so to finish what it is printing.
pub(crate) const GRACE_PERIOD: Duration = Duration::from_millis(100);
/// How long a process gets to exit once its pipes have closed, which they do a moment earlier.
const EXIT_DELAY: Duration = Duration::from_secs(1);
/// A bot that answers with more bytes than this of its input unread has stopped reading.
const MAX_UNREAD_INPUT: usize = 256;
/// A bot is measured after an answer that took this long. In less it cannot take much memory or disk.
const SLOW_ANSWER: Duration = Duration::from_millis(10);

pub(crate) struct Session {
    process: Process,
    exchange: Tail,
    last_answer: String,
    /// The limit for all of this game's answers, and the time that the process had used before it.
    game_time: Option<(Duration, Duration)>,
    /// Whether it let a request run out of time without a byte of an answer.
    was_silent: bool,
    /// Whether it had processes of its own running when it ran out of time.
    stalled_with_children: bool,
    /// Whether it said `abort`.
    has_aborted: bool,
}

impl Session {
    pub(crate) fn new(process: Process) -> Session {
        Session {
            process,
            exchange: Tail::default(),
            last_answer: String::new(),
            game_time: None,
            was_silent: false,
            stalled_with_children: false,
            has_aborted: false,
        }
    }

    /// From now on its answers may take `limit` together.
    pub(crate) fn start_game_clock(&mut self, limit: Option<Duration>) {
        self.game_time = limit.map(|limit| (limit, self.process.time_used()));
    }

    pub(crate) fn memory(&self) -> Size {
        self.process.memory()
    }

    /// Queues a line. It goes out with the next request, which saves the bot a wake-up.
    pub(crate) fn send(&mut self, line: &str) {
        let buffers = &mut self.process.buffers;
        buffers.outbox.extend_from_slice(line.as_bytes());
        buffers.outbox.push(b'\n');
        record(&mut self.exchange, &mut buffers.log, "> ", line.as_bytes());
    }

    /// Writes the queued lines and saves the log, at the end of a game.
    pub(crate) fn flush(&mut self) {
        self.process.pump(Duration::ZERO);
        self.process.save_log();
    }

    /// The last line that was neither empty nor a comment.
    pub(crate) fn last_answer(&self) -> &str {
        &self.last_answer
    }

    /// Whether its last fault was to say `abort`.
    pub(crate) fn has_aborted(&self) -> bool {
        self.has_aborted
    }

    /// Sends a request after the queued lines, and parses the answer.
    pub(crate) fn ask<T>(
        &mut self,
        request: &str,
        limit: Duration,
        parse: impl FnOnce(&str) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.send(request);
        let Some((game_limit, began)) = self.game_time else {
            return self.take_turn(limit, parse);
        };
        let time_left = began
            .saturating_add(game_limit)
            .saturating_sub(self.process.time_used());
        if time_left >= limit {
            return self.take_turn(limit, parse);
        }

        if !time_left.is_zero() {
            match self.take_turn(time_left, parse) {
                Err(fault) if fault.cause == Cause::Timeout => self.was_silent = false,
                result => return result,
            }
        }
        let game_limit = humantime::format_duration(game_limit);
        let message = format!("used up its {game_limit} for the whole game");
        Err(Fault::new(Cause::Timeout, message))
    }

    fn take_turn<T>(
        &mut self,
        limit: Duration,
        parse: impl FnOnce(&str) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut deadline = Deadline::after(limit);
        self.wait_for_answer(&mut deadline)?;

        // Measuring now charges a passed limit to this game, and not to whichever is being played
        // when the watchdog next looks.
        if deadline.waited() >= SLOW_ANSWER
            && let Some(breach) = self.process.measure()
        {
            self.process.end();
            return Err(Fault::new(Cause::Crash, breach));
        }

        let answer = parse(&self.last_answer)?;
        while self.process.unread_input() > MAX_UNREAD_INPUT {
            self.wait_for_reading(&mut deadline)?;
        }
        self.process.end_turn();
        Ok(answer)
    }

    fn wait_for_answer(&mut self, deadline: &mut Deadline) -> Result<(), Fault> {
        let mut is_late = false;
        while !self.take_answer()? {
            let inbox = &self.process.buffers.inbox;
            if inbox.is_closed() || is_late {
                let is_mid_line = !inbox.pending().is_empty();
                self.was_silent = is_late && !is_mid_line;
                let expected = if is_mid_line {
                    "end its line"
                } else {
                    "answer"
                };
                let message = format!("did not {expected} within {}", deadline.limit());
                return Err(self.crash_or_timeout(message));
            }

            // The pipe is read once more after the deadline, so that a delay of ours is not the bot's.
            let remaining = deadline.remaining();
            is_late = remaining.is_zero();
            self.process.wait(deadline, remaining);
        }
        Ok(())
    }

    /// Takes lines up to the first answer, and returns whether there was one. `abort` is a fault
    /// whenever it comes.
    fn take_answer(&mut self) -> Result<bool, Fault> {
        let buffers = &mut self.process.buffers;
        while let Some(line) = buffers.inbox.next_line() {
            record(&mut self.exchange, &mut buffers.log, "< ", line);
            if line.len() > MAX_LINE_BYTES {
                let message = format!("wrote a line of more than {MAX_LINE_BYTES} bytes");
                return Err(Fault::new(Cause::Protocol, message));
            }
            if wire::is_ignored(line) {
                continue;
            }

            self.last_answer = String::from_utf8_lossy(line).into_owned();
            let Some(reason) = wire::parse_abort(&self.last_answer) else {
                return Ok(true);
            };
            self.has_aborted = true;
            let message = match printable(reason) {
                reason if reason.is_empty() => "aborted, and gave no reason".to_owned(),
                reason => format!("aborted: {reason}"),
            };
            return Err(Fault::new(Cause::Crash, message));
        }
        Ok(false)
    }

    /// Gives the bot a moment to read its input. Fails if it has gone, or its time is up.
    fn wait_for_reading(&mut self, deadline: &mut Deadline) -> Result<(), Fault> {
        if self.process.buffers.inbox.is_closed() || deadline.remaining().is_zero() {
            let message = format!("did not read its input for {}", deadline.limit());
            return Err(self.crash_or_timeout(message));
        }
        self.process.wait(deadline, deadline.poll_interval());
        Ok(())
    }

    /// The fault of a bot that was waited for in vain: a crash if it has gone, or else a timeout.
    fn crash_or_timeout(&mut self, timeout_message: String) -> Fault {
        if !self.process.buffers.inbox.is_closed() && !self.process.has_exited() {
            self.stalled_with_children = self.process.has_children();
            return Fault::new(Cause::Timeout, timeout_message);
        }

        self.was_silent = false;
        self.process.wait_for_exit(&mut Deadline::after(EXIT_DELAY));
        match self.process.end().describe() {
            Some(description) => Fault::new(Cause::Crash, description),
            None => Fault::new(Cause::Crash, "closed its standard output"),
        }
    }

    /// Waits for the bot to read all that it was sent. Fails if it has gone or has spoken unasked.
    pub(crate) fn wait_until_idle(&mut self, limit: Duration) -> Result<(), Fault> {
        let mut deadline = Deadline::after(limit);
        while !self.take_answer()? {
            if self.process.unread_input() == 0 && !self.process.buffers.inbox.is_closed() {
                self.process.end_turn();
                return Ok(());
            }
            self.wait_for_reading(&mut deadline)?;
        }
        Err(Fault::new(Cause::Protocol, "spoke without being asked"))
    }

    /// Whether the bot is known to have stalled or failed only after reading all that it was sent.
    pub(crate) fn failed_after_reading(&mut self) -> bool {
        Process::KNOWS_UNREAD_INPUT
            && self.process.unread_input() == 0
            && !self.process.end().is_clean()
    }

    /// Sends `quit`, gives the bot `limit` to exit, and ends its group.
    pub(crate) fn quit(mut self, limit: Duration) -> (Exit, Evidence) {
        self.send("quit");
        let exchange = self.exchange.lines();
        self.close(exchange, limit)
    }

    /// Ends a process that has failed in a game, and tells it so.
    pub(crate) fn forfeit(self) -> Evidence {
        // A bot that aborts has ended the game itself.
        if self.has_aborted {
            return self.abandon();
        }
        self.close_after_fault(&["end forfeit", "quit"])
    }

    /// Ends a process that has failed outside any game.
    pub(crate) fn abandon(self) -> Evidence {
        self.close_after_fault(&["quit"])
    }

    /// The evidence's exchange stops at the fault, and so leaves out `last_lines`.
    fn close_after_fault(mut self, last_lines: &[&str]) -> Evidence {
        self.process.look_for_outside_cause();
        let exchange = self.exchange.lines();
        for line in last_lines {
            self.send(line);
        }

        let is_flooding = self.process.buffers.inbox.is_full();
        let limit = if is_flooding {
            Duration::ZERO
        } else {
            GRACE_PERIOD
        };
        let (_, evidence) = self.close(exchange, limit);
        evidence
    }

    fn close(mut self, exchange: Vec<String>, limit: Duration) -> (Exit, Evidence) {
        self.process.close_input();
        let has_exited = self.process.wait_for_exit(&mut Deadline::after(limit));
        let exit = self.process.end();
        self.process.save_log();

        let mut output = Tail::default();
        output.push(self.process.buffers.inbox.pending());
        let output = output.lines();
        let evidence = Evidence {
            seems_unflushed: self.was_silent && has_exited && !output.is_empty(),
            aborted: self.has_aborted,
            passed_a_limit: matches!(exit, Exit::OverLimit(_)),
            sandbox_note: self.process.sandbox_note(self.stalled_with_children),
            exchange,
            output,
            errors: self.process.error_lines(),
        };
        (exit, evidence)
    }
}

/// Keeps a line of the exchange for the evidence, and for the log if there is one.
fn record(exchange: &mut Tail, log: &mut Option<LogBuffer>, prefix: &str, line: &[u8]) {
    exchange.push_line(prefix, line);
    if let Some(log) = log {
        log.push_line(prefix, line);
    }
}
