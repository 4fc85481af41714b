//! The conversation with one process of a bot.

use std::time::Duration;

use bship_core::{Cause, Fault};

use crate::evidence::{Evidence, Tail};
use crate::log::Log;
use crate::process::{Deadline, Exit, LONGEST_LINE, Process};
use crate::wire::is_remark;

/// How long a process that is done for gets to exit by itself, and so to finish its last words.
const GRACE: Duration = Duration::from_millis(100);
/// A bot that answers with more than this of its input unread has stopped reading.
const LONGEST_BACKLOG: usize = 256;
/// In less time than this, a bot cannot take much memory or disk.
const LONG_THOUGHT: Duration = Duration::from_millis(10);

pub(crate) struct Session {
    process: Process,
    exchange: Tail,
    /// The last line that was not a remark.
    answer: String,
    /// It let a request run out of time without a byte of an answer.
    was_silent: bool,
}

impl Session {
    pub(crate) fn new(process: Process) -> Session {
        Session {
            process,
            exchange: Tail::default(),
            answer: String::new(),
            was_silent: false,
        }
    }

    /// Queues a line. It goes out with the next request, which saves the bot a wake-up.
    pub(crate) fn tell(&mut self, line: &str) {
        let outbox = &mut self.process.buffers.outbox;
        outbox.extend_from_slice(line.as_bytes());
        outbox.push(b'\n');
        record(
            &mut self.exchange,
            &mut self.process.buffers.log,
            "> ",
            line.as_bytes(),
        );
    }

    /// Sends what is queued at the end of a game.
    pub(crate) fn flush(&mut self) {
        self.process.pump(Duration::ZERO);
        self.process.save_log();
    }

    pub(crate) fn last_answer(&self) -> &str {
        &self.answer
    }

    /// Sends the line with those queued, and reads the answer with `read`.
    pub(crate) fn ask<T>(
        &mut self,
        line: &str,
        limit: Duration,
        read: impl FnOnce(&str) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.tell(line);
        let mut deadline = Deadline::after(limit);
        self.await_answer(&mut deadline)?;
        // So that a limit is passed in the game that passed it, and not when the watchdog next looks.
        deadline.left();
        if let Some(breach) = (deadline.spent() >= LONG_THOUGHT)
            .then(|| self.process.inspect())
            .flatten()
        {
            self.process.end();
            return Err(Fault::new(Cause::Crash, breach));
        }
        let answer = read(&self.answer)?;
        while self.process.backlog() > LONGEST_BACKLOG {
            self.let_read(&mut deadline)?;
        }
        Ok(answer)
    }

    fn await_answer(&mut self, deadline: &mut Deadline) -> Result<(), Fault> {
        let mut is_late = false;
        while !self.take_answer()? {
            if self.process.buffers.inbox.is_closed() || is_late {
                let is_mid_line = !self.process.buffers.inbox.rest().is_empty();
                self.was_silent = is_late && !is_mid_line;
                let what = if is_mid_line {
                    "end its line"
                } else {
                    "answer"
                };
                return Err(self.lapse(format!("did not {what} within {}", deadline.limit())));
            }
            // The last look comes after the deadline, so that a delay of ours is not the bot's.
            let left = deadline.left();
            is_late = left.is_zero();
            self.process.wait(deadline, left);
        }
        Ok(())
    }

    /// Takes lines up to the first that is not a remark, and returns whether there was one.
    fn take_answer(&mut self) -> Result<bool, Fault> {
        while let Some(line) = self.process.buffers.inbox.next_line() {
            record(
                &mut self.exchange,
                &mut self.process.buffers.log,
                "< ",
                line,
            );
            if line.len() > LONGEST_LINE {
                let message = format!("wrote a line of more than {LONGEST_LINE} bytes");
                return Err(Fault::new(Cause::Protocol, message));
            }
            if !is_remark(line) {
                self.answer = String::from_utf8_lossy(line).into_owned();
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives it a moment to read its input, if it still can.
    fn let_read(&mut self, deadline: &mut Deadline) -> Result<(), Fault> {
        if self.process.buffers.inbox.is_closed() || deadline.left().is_zero() {
            return Err(self.lapse(format!("did not read its input for {}", deadline.limit())));
        }
        self.process.wait(deadline, deadline.nap());
        Ok(())
    }

    /// The fault of a bot that was waited for in vain: a crash if it has gone, or else a timeout.
    fn lapse(&mut self, timeout: String) -> Fault {
        // A program's pipes close a moment before it can be seen to have exited.
        const EXITING: Duration = Duration::from_secs(1);
        if !self.process.buffers.inbox.is_closed() && !self.process.has_exited() {
            return Fault::new(Cause::Timeout, timeout);
        }
        self.was_silent = false;
        self.process.await_exit(&mut Deadline::after(EXITING));
        let exit = self.process.end().describe();
        let message = exit.unwrap_or_else(|| "closed its standard output".to_owned());
        Fault::new(Cause::Crash, message)
    }

    /// Waits for it to read all that it was told. Fails if it has gone or has spoken unasked.
    pub(crate) fn settle(&mut self, limit: Duration) -> Result<(), Fault> {
        let mut deadline = Deadline::after(limit);
        while !self.take_answer()? {
            if self.process.backlog() == 0 && !self.process.buffers.inbox.is_closed() {
                return Ok(());
            }
            self.let_read(&mut deadline)?;
        }
        Err(Fault::new(Cause::Protocol, "spoke without being asked"))
    }

    /// Whether it is known to have stalled or failed only after reading all that it was told.
    pub(crate) fn failed_after_reading(&mut self) -> bool {
        Process::SEES_READING && self.process.backlog() == 0 && !self.process.end().is_clean()
    }

    /// Says `quit`, gives it so long to exit, and ends its group.
    pub(crate) fn quit(mut self, limit: Duration) -> (Exit, Evidence) {
        self.tell("quit");
        let exchange = self.exchange.lines();
        self.close(exchange, limit)
    }

    /// Ends a process that has failed. The exchange stops at the fault.
    pub(crate) fn abandon(mut self, is_in_game: bool) -> Evidence {
        self.process.review_fault();
        let exchange = self.exchange.lines();
        if is_in_game {
            self.tell("end forfeit");
        }
        self.tell("quit");
        let is_flooding = self.process.buffers.inbox.is_full();
        let grace = if is_flooding { Duration::ZERO } else { GRACE };
        self.close(exchange, grace).1
    }

    fn close(mut self, exchange: Vec<String>, limit: Duration) -> (Exit, Evidence) {
        self.process.close_input();
        let exited = self.process.await_exit(&mut Deadline::after(limit));
        let exit = self.process.end();
        self.process.save_log();
        let mut output = Tail::default();
        output.push(self.process.buffers.inbox.rest());
        let output = output.lines();
        let evidence = Evidence {
            exchange,
            held_back: self.was_silent && exited && !output.is_empty(),
            output,
            errors: self.process.buffers.errors.lines(),
        };
        (exit, evidence)
    }
}

fn record(exchange: &mut Tail, log: &mut Option<Log>, mark: &str, line: &[u8]) {
    exchange.push_line(mark, line);
    if let Some(log) = log {
        log.push_line(mark, line);
    }
}
