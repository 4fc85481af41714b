//! The solver against brute force and against known answers.

mod brute;
mod cases;
mod chances;
mod count;
mod habit;
mod position;
mod rejection;
mod sample;
