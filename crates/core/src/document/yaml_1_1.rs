//! Unquoted scalars that YAML 1.1 reads differently. A tool such as `yq` or PyYAML that rewrites
//! the file changes their values, and so breaks its signature.

use serde_json::Value;

use super::lines::Lines;
use super::locate::with_locations;
use super::scalar::{self, Plain};
use super::{Document, Kind, Node, Span, Style};
use crate::Diagnostic;
use crate::text::shorten;

const TRUTH_VALUES: &str = "y Y n N yes Yes YES no No NO on On ON off Off OFF";
/// More would only repeat the advice.
const MOST_WARNINGS: usize = 10;

impl Document {
    /// A warning for each such scalar, in file order.
    pub fn yaml_1_1_warnings(&self) -> Vec<Diagnostic> {
        let mut spans = Vec::new();
        // Skip JSON files: the tools that rewrite them do not read YAML 1.1.
        if serde_json::from_str::<serde::de::IgnoredAny>(&self.text).is_err() {
            unquoted_scalars(&self.root, &mut spans);
        }
        let warning = |span: Span| {
            let text = self.text.get(span.clone())?;
            let reading = other_reading(text)?;
            let is_tagged = Lines::of(&self.text).line_before(span.start).ends_with("!!str ");
            let message = format!("YAML 1.1 reads {} as {reading}", shorten(text, 40));
            let hint = "put it in quotes, or a tool that rewrites the file may break the signature";
            (!is_tagged).then(|| (span, Diagnostic::new("", message).with_hint(hint)))
        };
        let warnings = spans.into_iter().filter_map(warning).take(MOST_WARNINGS);
        with_locations(&self.text, warnings.collect())
    }
}

/// Collects the spans of unquoted values and of all keys. A quoted key's span includes its quotes,
/// so the key never causes a warning.
fn unquoted_scalars(node: &Node, spans: &mut Vec<Span>) {
    match &node.kind {
        Kind::Scalar { style: Style::Plain, value } if *value != Value::Null => {
            spans.push(node.span.clone());
        }
        Kind::List { items, .. } => items.iter().for_each(|item| unquoted_scalars(item, spans)),
        Kind::Map { entries, .. } => {
            for entry in entries {
                spans.push(entry.key_span.clone());
                unquoted_scalars(&entry.value, spans);
            }
        }
        Kind::Scalar { .. } | Kind::Alias(_) => {}
    }
}

/// What YAML 1.1 makes of a scalar, where that is not what YAML 1.2 does.
fn other_reading(text: &str) -> Option<&'static str> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    match scalar::classify(text) {
        Plain::Integer(_) if text.starts_with("0o") => Some("text"),
        Plain::Integer(n) if unsigned.starts_with('0') && !text.contains('x') && n.abs() >= 8.0 => {
            Some(if text.contains(['8', '9']) { "text" } else { "an octal number" })
        }
        Plain::Float(_) => {
            let (mantissa, exponent) = unsigned.split_once(['e', 'E'])?;
            (!mantissa.contains('.') || !exponent.starts_with(['+', '-'])).then_some("text")
        }
        Plain::Text if TRUTH_VALUES.split(' ').any(|word| word == text) => Some("true or false"),
        Plain::Text if text == "<<" => Some("a merge of two mappings"),
        Plain::Text if is_date(text) => Some("a date"),
        Plain::Text if is_number(unsigned) => Some("a number"),
        _ => None,
    }
}

/// `2026-01-31`, alone or with a time.
fn is_date(text: &str) -> bool {
    let (date, time) = text.split_once(['T', 't', ' ']).unwrap_or((text, "0:00:00"));
    matches!(date.split('-').collect::<Vec<_>>()[..], [year, month, day]
        if year.len() == 4 && [year, month, day].iter().all(|part| is_digits(part, 10)))
        && time.matches(':').count() >= 2
        && time.chars().all(|c| c.is_ascii_digit() || ":.+- Z".contains(c))
}

/// `1_000`, `0b11`, a signed `0x1f`, or `1:30` in base 60.
fn is_number(unsigned: &str) -> bool {
    let bare = unsigned.replace('_', "");
    let (whole, fraction) = bare.split_once('.').unwrap_or((&bare, ""));
    let mut places = whole.split(':');
    let is_sixtieth = |part: &str| part.len() <= 2 && part.parse().is_ok_and(|n: u8| n < 60);
    let is_in_base = |prefix, base| bare.strip_prefix(prefix).is_some_and(|n| is_digits(n, base));
    is_in_base("0b", 2)
        || is_in_base("0x", 16)
        || !unsigned.starts_with('_')
            && places.next().is_some_and(|first| is_digits(first, 10))
            && places.all(is_sixtieth)
            && (fraction.is_empty() || is_digits(fraction, 10))
}

fn is_digits(text: &str, base: u32) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_digit(base))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warnings(text: &str) -> usize {
        Document::parse(text.as_bytes()).unwrap().yaml_1_1_warnings().len()
    }

    #[test]
    fn each_kind_is_found_as_a_value_an_item_and_a_key() {
        let scalars = "010 -012 08 0o17 1e3 1.5e3 no On y 1_000 0b11 -0x1f 1:30 2026-01-31 \
            2026-01-31T09:00:00Z <<";
        for scalar in scalars.split(' ') {
            assert_eq!(
                warnings(&format!("a: {scalar}\nb:\n- {scalar}\n{scalar}: c\n")),
                3,
                "{scalar}"
            );
            assert_eq!(warnings(&format!("a: '{scalar}'\n\"{scalar}\": c\n")), 0, "{scalar}");
        }
    }

    #[test]
    fn what_both_versions_agree_on_passes() {
        let scalars = "0,007,10,0x1f,0.2,1.0e+21,.inf,true,~,nobody,1.2.3,_1,1:99,!!str no,\
            2026-01-31 was cold";
        for scalar in scalars.split(',') {
            assert_eq!(warnings(&format!("a: {scalar}\n")), 0, "{scalar}");
        }
        assert_eq!(warnings(r#"{"a": 1e3}"#), 0);
    }
}
