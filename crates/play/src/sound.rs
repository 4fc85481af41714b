//! Sounds made in code and handed to the system's player, so that building needs no audio library.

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
const SAMPLES_A_SECOND: u32 = 22_050;

/// A tone that glides and fades.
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
    /// The tone for the greatest thing that a side's shots did.
    fn of(shots: &[Shot]) -> Option<Tone> {
        let hit = shots.iter().any(|shot| shot.is_hit()).then_some(HIT);
        (shots.iter().any(|shot| shot.is_sunk()).then_some(SINKING)).or(hit)
    }

    fn samples(self, pitch: f32) -> impl Iterator<Item = i16> {
        let count = (self.seconds * SAMPLES_A_SECOND as f32) as u32;
        (0..count).map(move |index| {
            let part = index as f32 / count as f32;
            let mean_hertz = self.from_hertz + (self.to_hertz - self.from_hertz) * part / 2.0;
            let turns = pitch * mean_hertz * part * self.seconds;
            ((TAU * turns).sin() * (1.0 - part) * 12_000.0) as i16
        })
    }
}

/// Plays one sound at a time. It is silent if muted, or once every player has failed.
pub(crate) struct Speaker {
    players: &'static [&'static str],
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
        let sides = [(&exchange.person, 1.0), (&exchange.computer, 0.6)];
        let tones = (sides.iter()).filter_map(|&(shots, pitch)| Some((Tone::of(shots)?, pitch)));
        let mut samples = tones
            .flat_map(|(tone, pitch)| tone.samples(pitch))
            .peekable();
        if !self.players.is_empty() && samples.peek().is_some() {
            self.silence();
            // A game goes on without its sound.
            self.playing = self.start(&samples.collect::<Vec<_>>()).ok();
        }
    }

    /// Lets the last sound end.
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
            let mut command = Command::new(name);
            command.arg(&path).stdin(Stdio::null());
            match command.stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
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
        let _ = player.kill().and_then(|()| player.wait());
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        self.silence();
    }
}

/// A WAV file of one channel of 16-bit PCM.
fn wav(samples: &[i16]) -> Vec<u8> {
    let data: Vec<u8> = samples.iter().flat_map(|s| s.to_le_bytes()).collect();
    let (pcm, channels, frame_bytes, sample_bits) = (1u16, 1u16, 2u16, 16u16);
    let format = [
        &pcm.to_le_bytes()[..],
        &channels.to_le_bytes(),
        &SAMPLES_A_SECOND.to_le_bytes(),
        &(SAMPLES_A_SECOND * u32::from(frame_bytes)).to_le_bytes(),
        &frame_bytes.to_le_bytes(),
        &sample_bits.to_le_bytes(),
    ];
    let chunk =
        |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let (format, data) = (chunk(b"fmt ", &format.concat()), chunk(b"data", &data));
    chunk(b"RIFF", &[b"WAVE", &format[..], &data].concat())
}
