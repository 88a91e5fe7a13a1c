//! Files of statements, as people append them.

use serde_json::Value;

use crate::ops::Input;
use crate::system::encoding;
use crate::{Error, Result, limits};

fn read_text(input: &Input, decode: fn(&[u8]) -> Result<String>) -> Result<String> {
    let text = decode(&input.read(limits::STATEMENTS)?);
    // Each file that was appended may have brought a byte order mark of its own.
    text.map(|text| text.replace("\n\u{feff}", "\n")).map_err(|error| error.about(input.name()))
}

fn values(text: &str) -> serde_json::Result<Vec<Value>> {
    let mut all = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        match value? {
            Value::Array(items) => all.extend(items),
            single => all.push(single),
        }
    }
    Ok(all)
}

/// One object, an array, or objects one after another.
pub(super) fn read_all(input: &Input) -> Result<Vec<Value>> {
    let text = read_text(input, encoding::text)?;
    encoding::check_json(&text).map_err(|error| error.about(input.name()))?;
    values(&text)
        .map_err(|cause| Error::syntax(format!("{}: not valid JSON: {cause}", input.name())))
}

/// Like [`read_all`], but a damaged record is `None` and costs no other.
pub(in crate::ops) fn read_log(input: &Input) -> Result<Vec<Option<Value>>> {
    records(&read_text(input, encoding::lossy_text)?).map_err(|error| error.about(input.name()))
}

fn records(text: &str) -> Result<Vec<Option<Value>>> {
    let check_count = |count: usize| match count {
        0..=limits::RECEIPTS => Ok(()),
        _ => Err(Error::syntax(format!("too large: the limit is {} records", limits::RECEIPTS))
            .with_hint("split it into smaller files")),
    };
    if encoding::check_json(text).is_ok()
        && let Ok(all) = values(text)
    {
        return check_count(all.len()).map(|()| all.into_iter().map(Some).collect());
    }
    // A record is one line, or several as we print it: indented, up to its closing brace.
    let mut records: Vec<String> = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        match records.last_mut() {
            Some(open) if open.starts_with("{\n") && line.starts_with([' ', '}']) => {
                open.push_str(line);
            }
            _ => records.push(format!("{line}\n")),
        }
        check_count(records.len())?;
    }
    records.iter().try_fold(0, |nodes, record| encoding::count_nodes(record, nodes))?;
    Ok(records.iter().map(|record| serde_json::from_str(record).ok()).collect())
}

pub(super) fn read_one(input: &Input) -> Result<Value> {
    let [only] = <[Value; 1]>::try_from(read_all(input)?).map_err(|all| {
        Error::syntax(format!(
            "{} holds {} JSON values, where one is expected",
            input.name(),
            all.len()
        ))
    })?;
    Ok(only)
}
