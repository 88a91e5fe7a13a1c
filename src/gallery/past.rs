//! What a team's site knows of an agent besides its persona.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::text::{one_line, shorten};
use crate::{Did, system};

/// The file, beside an agent's page, from which a reader can count its receipts again.
pub(crate) const RECEIPTS: &str = "receipts.jsonl";
const MOST_LISTED: usize = 10;

#[derive(Clone)]
pub(crate) struct Past {
    /// The proof to publish, with the earlier versions in it.
    pub(crate) proof: String,
    pub(crate) is_retired: bool,
    pub(crate) former_ids: Vec<String>,
    /// The name and the date of each earlier version.
    pub(crate) earlier: Vec<(String, String)>,
    pub(crate) prompt: Option<String>,
    pub(crate) receipts: Vec<ShownReceipt>,
}

/// A receipt that both of its parties have signed.
#[derive(Clone)]
pub(crate) struct ShownReceipt {
    pub(crate) receipt: Value,
    /// The other party's did, and its name if it is on this site.
    pub(crate) other: String,
    pub(crate) teammate: Option<String>,
}

impl Past {
    /// The content of [`RECEIPTS`], if the agent has any.
    pub(crate) fn receipts_file(&self) -> Option<String> {
        let lines = self.receipts.iter().map(|it| format!("{}\n", it.receipt));
        Some(lines.collect::<String>()).filter(|text| !text.is_empty())
    }

    pub(super) fn receipts_view(&self) -> Value {
        let time =
            |it: &&ShownReceipt| system::clock::parse(it.receipt["receipt"]["at"].as_str()?).ok();
        let mut latest: Vec<&ShownReceipt> = self.receipts.iter().collect();
        latest.sort_by_cached_key(|it| std::cmp::Reverse(time(it)));
        let row = |it: &&ShownReceipt| {
            let short = |text: &str| shorten(&one_line(text), 120);
            json!({
                "date": time(it).map(|at| at.strftime("%F").to_string()),
                "title": it.receipt["receipt"]["title"].as_str().map(short),
                "teammate": it.teammate.as_deref().map(short),
                "key": Did::parse(&it.other).ok().map(|did| did.fingerprint()),
            })
        };
        json!({
            "count": latest.len(),
            "parties": latest.iter().map(|it| &it.other).collect::<HashSet<_>>().len(),
            "with_teammates": latest.iter().filter(|it| it.teammate.is_some()).count(),
            "latest": latest.iter().take(MOST_LISTED).map(row).collect::<Value>(),
        })
    }
}
