//! The solver against brute force and against known answers.

mod brute;
mod cases;
mod count;
mod position;
mod sample;
