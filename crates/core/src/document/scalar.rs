//! The YAML 1.2 core schema. Numbers are doubles, as in JavaScript, because a signature covers the
//! parsed values and other tools must get the same values.

use serde_json::Value;

const LARGEST_EXACT_INTEGER: f64 = 9_007_199_254_740_992.0;

/// What an unquoted scalar means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Plain {
    Null,
    Bool(bool),
    Integer(f64),
    Float(f64),
    Text,
}

pub(super) fn classify(text: &str) -> Plain {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Plain::Null,
        "true" | "True" | "TRUE" => Plain::Bool(true),
        "false" | "False" | "FALSE" => Plain::Bool(false),
        ".nan" | ".NaN" | ".NAN" => Plain::Float(f64::NAN),
        _ if matches!(unsigned, ".inf" | ".Inf" | ".INF") => {
            Plain::Float(if text.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY })
        }
        _ if text.starts_with("0x") => in_radix(&text[2..], 16),
        _ if text.starts_with("0o") => in_radix(&text[2..], 8),
        // Rust's float grammar is the core schema's, once the words "inf" and "nan" are ruled out.
        _ if unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') => match text.parse() {
            Ok(n) if unsigned.bytes().all(|byte| byte.is_ascii_digit()) => Plain::Integer(n),
            Ok(n) => Plain::Float(n),
            Err(_) => Plain::Text,
        },
        _ => Plain::Text,
    }
}

fn in_radix(digits: &str, radix: u32) -> Plain {
    if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
        return Plain::Text;
    }
    // The first 30 digits hold far more bits than a double. Later digits only scale the number and
    // break ties in rounding.
    let digits = digits.trim_start_matches('0');
    let (head, tail) = digits.split_at(digits.len().min(30));
    let sticky = u128::from(tail.bytes().any(|digit| digit != b'0'));
    let leading = (u128::from_str_radix(head, radix).unwrap_or(0) | sticky) as f64;
    Plain::Integer(tail.bytes().fold(leading, |n, _| n * f64::from(radix)))
}

impl Plain {
    pub(super) fn to_value(self, text: &str) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(truth) => truth.into(),
            Self::Integer(n) | Self::Float(n)
                if n.fract() == 0.0 && n.abs() <= LARGEST_EXACT_INTEGER =>
            {
                (n as i64).into()
            }
            // Infinity and NaN become null, as in `JSON.stringify`.
            Self::Integer(n) | Self::Float(n) => n.into(),
            Self::Text => text.into(),
        }
    }

    /// The property name that JavaScript makes of this scalar.
    pub(super) fn to_key(self, text: &str) -> String {
        match self {
            Self::Null => String::new(),
            Self::Text => text.to_owned(),
            Self::Integer(n) | Self::Float(n) if n.is_nan() => "NaN".to_owned(),
            Self::Integer(n) | Self::Float(n) if n.is_infinite() => {
                if n > 0.0 { "Infinity" } else { "-Infinity" }.to_owned()
            }
            _ => crate::identity::canonical(&self.to_value(text)),
        }
    }

    /// Whether this integer is so large that signing rounds it to the same double as a neighbour.
    pub(super) fn is_rounded(self) -> bool {
        matches!(self, Self::Integer(n) if n.abs() >= LARGEST_EXACT_INTEGER)
    }
}
