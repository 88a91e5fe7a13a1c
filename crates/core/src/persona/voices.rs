//! Gemini's stock voices, which are the usual values of `voice.audio.base`.

pub const DEFAULT_GEMINI: &str = "Kore";

#[rustfmt::skip]
pub const GEMINI: [&str; 30] = [
    "Achernar", "Achird", "Algenib", "Algieba", "Alnilam", "Aoede", "Autonoe", "Callirrhoe",
    "Charon", "Despina", "Enceladus", "Erinome", "Fenrir", "Gacrux", "Iapetus", "Kore",
    "Laomedeia", "Leda", "Orus", "Puck", "Pulcherrima", "Rasalgethi", "Sadachbia", "Sadaltager",
    "Schedar", "Sulafat", "Umbriel", "Vindemiatrix", "Zephyr", "Zubenelgenubi",
];

/// The catalogue's spelling of a name.
pub fn find(catalogue: &[&'static str], name: &str) -> Option<&'static str> {
    catalogue.iter().copied().find(|known| known.eq_ignore_ascii_case(name.trim()))
}
