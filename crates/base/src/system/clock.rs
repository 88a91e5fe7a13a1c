//! Reading and writing times.

use jiff::Timestamp;

use crate::{Error, Result};

/// The time of day, and the time that is written into what is signed.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// `SOURCE_DATE_EPOCH`.
    fixed_stamp: Option<String>,
}

impl Clock {
    pub(super) fn new(fixed_stamp: Option<&str>) -> Self {
        Self { fixed_stamp: fixed_stamp.map(str::to_owned) }
    }

    /// The real time, for deciding what has expired. `SOURCE_DATE_EPOCH` never moves it.
    pub fn now(&self) -> Timestamp {
        Timestamp::now()
    }

    /// The time to write into something signed, as RFC 3339 UTC.
    pub fn stamp(&self) -> Result<String> {
        let seconds = match &self.fixed_stamp {
            Some(text) => text.parse().ok(),
            None => Some(self.now().as_second()),
        };
        let time = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok());
        time.map(|time| time.to_string()).ok_or_else(|| {
            Error::usage("SOURCE_DATE_EPOCH is not a time")
                .with_hint("set it to whole seconds since 1970, or unset it")
        })
    }
}

/// An RFC 3339 time, or a plain date, which means its midnight in UTC.
pub fn parse(text: &str) -> Result<Timestamp> {
    // Check the shape first: `jiff` also accepts ISO 8601 forms that other tools read differently.
    let shape: String = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let shape = shape.to_ascii_uppercase();
    let has_offset = ["Z", "+00:00", "-00:00"].iter().any(|offset| shape.ends_with(offset));
    let time = if shape == "0000-00-00" {
        format!("{text}T00:00:00Z").parse().ok()
    } else if shape.starts_with("0000-00-00T00:00:00") && has_offset {
        text.parse().ok()
    } else {
        None
    };
    time.ok_or_else(|| {
        Error::usage(format!("'{}' is not a time", crate::text::shorten(text, 40)))
            .with_hint("write it as 2027-06-01 or 2027-06-01T12:00:00Z")
    })
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn only_rfc_3339_and_plain_dates_are_times() {
        assert_eq!(parse("2026-01-01").unwrap(), parse("2026-01-01T02:00:00.000+02:00").unwrap());
        for text in ["yesterday", "2026-02-30", "20260101", "2026-01-01T00:00:00", "2026-01-01T00Z"]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
