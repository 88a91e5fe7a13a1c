//! Loopback stand-ins for the speech services, replying as each is documented to.

use std::sync::atomic::{AtomicUsize, Ordering};

use base64::Engine;
use serde_json::{Value, json};

use crate::support::server::{Reply, Server};
use crate::support::{Run, Sandbox, persona};

pub const KEY: &str = "test-key-0123";
pub const OUT: &str = "reed.speech.wav";

/// A persona, and a server that every provider's key and base URL lead to.
pub struct Studio {
    pub sandbox: Sandbox,
    pub server: Server,
}

impl Studio {
    /// The server gives these replies in turn, and then the last for ever.
    pub fn replying(replies: impl Into<Vec<Reply>>) -> Self {
        let (replies, served) = (replies.into(), AtomicUsize::new(0));
        let server = Server::new(move |_| {
            replies[served.fetch_add(1, Ordering::Relaxed).min(replies.len() - 1)].clone()
        });
        let mut sandbox = Sandbox::new();
        for (provider, path) in [("GEMINI", ""), ("OPENAI", "/v1/"), ("ELEVENLABS", "")] {
            sandbox.set(&format!("{provider}_BASE_URL"), format!("{}{path}", server.url));
            sandbox.set(&format!("{provider}_API_KEY"), KEY);
        }
        sandbox.write("p.yaml", persona("reed"));
        Self { sandbox, server }
    }

    /// Replaces the persona's `base: Orus` with these fields.
    pub fn voiced(self, fields: &[&str]) -> Self {
        self.sandbox.edit("p.yaml", "base: Orus", &fields.join("\n    "));
        self
    }

    pub fn speak(&self, flags: &str) -> Run {
        self.sandbox.run(&format!("speak p.yaml 'Hold your line.' {flags}")).omits(KEY)
    }

    /// Asserts that it fails after so many requests, and leaves no file.
    #[track_caller]
    pub fn fails(&self, flags: &str, requests: usize) -> Run {
        let run = self.speak(flags).exits(2);
        assert_eq!(self.server.requests().len(), requests, "{run:?}");
        assert_eq!(self.sandbox.list("."), ["p.yaml"]);
        run
    }

    pub fn last_body(&self) -> Value {
        serde_json::from_slice(&self.server.requests().last().unwrap().body).unwrap()
    }

    /// Asserts that the output is exactly what an independent WAV writer makes of the samples.
    #[track_caller]
    pub fn wrote(&self, rate: u32) {
        assert!(self.sandbox.bytes(OUT) == wav(rate), "{:?}", &self.sandbox.bytes(OUT)[..60]);
    }
}

fn samples() -> impl Iterator<Item = i16> {
    (0..2400).map(|n| n % 100 * 200 - 10_000)
}

pub fn pcm() -> Vec<u8> {
    samples().flat_map(i16::to_le_bytes).collect()
}

pub fn wav(sample_rate: u32) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels: 1, sample_rate, bits_per_sample: 16, sample_format };
    let mut file = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    samples().for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    file.into_inner()
}

/// A WAV as a streaming service sends it, with a placeholder in both size fields.
pub fn streamed_wav(placeholder: u32) -> Vec<u8> {
    let mut bytes = wav(24_000);
    for at in [4, 40] {
        bytes[at..at + 4].copy_from_slice(&placeholder.to_le_bytes());
    }
    bytes
}

pub fn json_reply(status: u16, body: &Value) -> Reply {
    Reply::status(status, body.to_string())
}

pub fn gemini(media_type: &str, parts: &[&[u8]], finish: &str) -> Reply {
    let part = |audio: &&[u8]| {
        let data = base64::engine::general_purpose::STANDARD.encode(audio);
        json!({ "inlineData": { "mimeType": media_type, "data": data } })
    };
    let content = json!({ "parts": parts.iter().map(part).collect::<Vec<_>>() });
    json_reply(200, &json!({ "candidates": [{ "content": content, "finishReason": finish }] }))
}

pub fn gemini_wav() -> Reply {
    gemini("audio/wav", &[&wav(24_000)], "STOP")
}

pub fn gemini_error(code: u16, message: &str, details: &Value) -> Reply {
    json_reply(code, &json!({ "error": { "code": code, "message": message, "details": details } }))
}
