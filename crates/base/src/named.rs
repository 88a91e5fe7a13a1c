//! Choices that a user gives by name, such as a card's format. Every front end parses them alike.

use crate::text::shorten;
use crate::{Error, Result};

/// An enum whose variants have names.
pub trait Named: Copy + PartialEq + 'static {
    /// What messages call a value of this type, such as "a format".
    const WHAT: &'static str;
    /// Each variant with its name, and then any other names that it is known by.
    const NAMES: &'static [(Self, &'static [&'static str])];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(it, _)| *it == self).map_or("", |(_, names)| names[0])
    }

    /// The variant with this name, ignoring letter case.
    fn from_name(name: &str) -> Result<Self> {
        let is_it = |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(name));
        Self::NAMES.iter().find(|(_, names)| is_it(names)).map(|(it, _)| *it).ok_or_else(|| {
            let all: Vec<&str> = Self::NAMES.iter().map(|(_, names)| names[0]).collect();
            Error::usage(format!("'{}' is not {}", shorten(name, 20), Self::WHAT))
                .with_hint(format!("choose one of {}", all.join(", ")))
        })
    }
}

/// Implements [`Named`], and through it `Display` and `FromStr`.
#[macro_export]
macro_rules! named {
    ($type:ty, $what:literal, $($variant:ident = $($name:literal)|+),+ $(,)?) => {
        impl $crate::named::Named for $type {
            const WHAT: &'static str = $what;
            const NAMES: &'static [(Self, &'static [&'static str])] =
                &[$((Self::$variant, &[$($name),+])),+];
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str($crate::named::Named::name(*self))
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::diagnostic::Error;

            fn from_str(name: &str) -> std::result::Result<Self, Self::Err> {
                $crate::named::Named::from_name(name)
            }
        }
    };
}
