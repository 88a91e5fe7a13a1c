//! Filling the templates.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use minijinja::{Environment, Value, context};
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use super::agent::Agent;
use super::arrows::Router;
use super::layout::{self, Group};
use super::ties::{Kind, Tie, Ties};
use super::{Site, SiteFolder};
use crate::profile::rank::Rank;
use crate::text::{count, escape_markup, one_line, shorten};
use crate::{Error, Result};

/// The `.html` in each name turns on escaping.
const TEMPLATES: [(&str, &str); 7] = [
    ("layout.html", asset!("gallery/layout.html")),
    ("parts.html", asset!("gallery/parts.html")),
    ("index.html", asset!("gallery/index.html")),
    ("agent.html", asset!("gallery/agent.html")),
    ("back.html", asset!("gallery/back.html")),
    ("moved.html", asset!("gallery/moved.html")),
    ("map.html", asset!("gallery/map.html")),
];

pub(super) const ASSETS: [(&str, &str); 3] = [
    (
        "assets/gallery.css",
        asset!("base.css", "card.css", "gallery/index.css", "gallery/agent.css", "gallery/map.css"),
    ),
    (
        "assets/gallery.js",
        asset!("tilt.js", "gallery/gallery.js", "gallery/filters.js", "gallery/scanned.js"),
    ),
    ("assets/icon.svg", asset!("icon.svg")),
];

struct Pages<'a> {
    templates: Environment<'static>,
    base: &'a str,
    agents: &'a [Agent],
    ties: Ties<'a>,
    /// What the templates see of each node of `ties`.
    views: Vec<Value>,
}

/// Writes every page and asset. `agents` are in the order shown.
pub(super) fn write(site: &Site, agents: &[Agent], folder: &mut SiteFolder) -> Result<()> {
    let ties = Ties::among(agents);
    let groups = layout::groups(&ties.neighbours());
    let base = site.base_url.as_ref().map_or("", url::Url::as_str);
    let mut templates = Environment::new();
    for (name, source) in TEMPLATES {
        templates.add_template(name, source).map_err(failed)?;
    }
    let about = json!({ "title": site.title, "base": base, "has_map": !groups.is_empty() });
    templates.add_global("site", view(&about));
    let absent = ties.absent.iter().map(|absent| {
        let label = if absent.is_unclear { "unclear: several agents have this id" } else { "not in this gallery" };
        view(&json!({ "name": shorten(absent.id, 60), "standing": "absent", "standing_label": label }))
    });
    let views = agents.iter().map(|agent| view(&agent.view)).chain(absent).collect();
    let pages = Pages { templates, base, agents, ties, views };

    ASSETS.iter().try_for_each(|(path, text)| folder.write(path, text.as_bytes()))?;
    for (path, bytes) in site.verifier_files() {
        folder.write(path, bytes)?;
    }
    agents.par_iter().enumerate().try_for_each(|(node, agent)| {
        for page in &agent.former_pages {
            let context = context! { root => "../../", address => agent.folder.as_str(), heading => agent.name.as_str(), cover => pages.views[node].clone() };
            folder.write(page, pages.render("moved.html", context)?.as_bytes())?;
        }
        folder.write(&format!("{}index.html", agent.folder), pages.agent(node)?.as_bytes())
    })?;
    if !groups.is_empty() {
        folder.plan(["map.html".to_owned()])?;
        folder.write("map.html", pages.map(&groups)?.as_bytes())?;
    }
    folder.write("index.html", pages.index()?.as_bytes())
}

impl Pages<'_> {
    fn render(&self, template: &str, context: Value) -> Result<String> {
        self.templates.get_template(template).and_then(|page| page.render(context)).map_err(failed)
    }

    fn index(&self) -> Result<String> {
        let mut standings: BTreeMap<Reverse<Rank>, usize> = BTreeMap::new();
        for agent in self.agents {
            *standings.entry(Reverse(agent.rank)).or_default() += 1;
        }
        let standings = standings.into_iter().map(|(Reverse(standing), count)| {
            json!({ "key": standing.key(), "label": standing.label(), "count": count })
        });
        let signed = self.agents.iter().filter(|agent| agent.signature.is_some()).count();
        let agents = count(self.agents.len(), "agent");
        let context = context! {
            page => "index.html",
            description => format!("{agents}, {signed} with a verified signature."),
            agents => self.views[..self.agents.len()].to_vec(),
            standings => view(&standings.collect()),
            orgs => view(&self.orgs()),
        };
        self.render("index.html", context)
    }

    fn orgs(&self) -> Json {
        let keys: BTreeSet<&str> =
            self.agents.iter().filter_map(|agent| agent.view["org"]["key"].as_str()).collect();
        let group = |(label, prefix): (&str, &str)| {
            let option =
                |key: &&str| Some(json!({ "key": key, "name": key.strip_prefix(prefix)? }));
            let orgs: Vec<Json> = keys.iter().filter_map(option).collect();
            (!orgs.is_empty()).then(|| json!({ "label": label, "orgs": orgs }))
        };
        [("Verified", "domain:"), ("Self-declared", "name:")]
            .into_iter()
            .filter_map(group)
            .collect()
    }

    fn agent(&self, node: usize) -> Result<String> {
        let agent = &self.agents[node];
        let shown = |node: usize| self.agents.get(node).map(|_| self.views[node].clone());
        let tied = |kind: Kind, is_own: bool| -> BTreeSet<usize> {
            let is_wanted = |tie: &&Tie| tie.kind == kind && (tie.from == node) == is_own;
            self.ties.at[node].iter().filter(is_wanted).map(|tie| tie.other_end(node)).collect()
        };
        let circle = |label: &str, is_own: bool, nodes: BTreeSet<usize>| {
            let agents: Vec<_> = nodes.into_iter().map(|node| self.views[node].clone()).collect();
            context! { label, is_own, agents, more => if label == "Works with" { self.ties.unshown[node] } else { 0 } }
        };
        // Anyone can name this agent, so what others say of it stands apart from what it says.
        let named = tied(Kind::Collaborator, true);
        let unreturned = &tied(Kind::Collaborator, false) - &named;
        let circles = vec![
            circle("Works with", true, named),
            circle("Descends from", true, tied(Kind::Parent, true)),
            circle("Named by", false, unreturned),
            circle("Named as a parent by", false, tied(Kind::Parent, false)),
        ];
        let address = escape_markup(&format!("{}{}", self.base, agent.folder));
        let alt = escape_markup(&format!("The card of {}", agent.name));
        let snippet = format!(
            r#"<a href="{address}index.html"><img src="{address}card.png" width="300" alt="{alt}"></a>"#
        );
        let behavior = one_line(agent.view["behavior"].as_str().unwrap_or_default());
        let warning = match agent.rank {
            _ if agent.view["retired"] == true => "Retired. ".to_owned(),
            Rank::Graded(_) => String::new(),
            doubtful => format!("{}. ", doubtful.label()),
        };
        let context = context! {
            prompt => agent.view["prompt"].as_str().map(with_hazards_shown),
            root => "../../",
            address => agent.folder.as_str(),
            heading => agent.name.as_str(),
            description => format!("{warning}{}", shorten(&behavior, 200)),
            cover => self.views[node].clone(),
            agent => self.views[node].clone(),
            previous => node.checked_sub(1).and_then(shown),
            next => shown(node + 1),
            circles,
            snippet,
        };
        self.render("agent.html", context)
    }

    fn map(&self, groups: &[Group]) -> Result<String> {
        let context = context! {
            page => "map.html",
            address => "map.html",
            heading => "Map",
            description => "Each arrow is a claim by the persona that it starts from.",
            crews => groups.iter().map(|group| self.chart(group)).collect::<Vec<_>>(),
        };
        self.render("map.html", context)
    }

    fn chart(&self, group: &Group) -> Value {
        let (mut nodes, mut edges, mut router) = (Vec::new(), Vec::new(), Router::new(group));
        for &number in &group.nodes {
            let place = group.places[&number];
            let mut says = Vec::new();
            for tie in self.ties.at[number].iter().filter(|tie| tie.from == number) {
                let (kind, verb) = match tie.kind {
                    Kind::Collaborator => ("collaborator", "works with"),
                    Kind::Parent => ("parent", "descends from"),
                };
                let path = router.route(place, group.places[&tie.to]).to_string();
                edges.push(context! { kind, path, from => number, to => tie.to });
                let name = self.views[tie.to].get_attr("name").unwrap_or_default();
                says.push(format!("{verb} {name}"));
            }
            let agent = self.views[number].clone();
            nodes.push(context! { number, agent, says, x => place.x, y => place.y });
        }
        context! { nodes, edges, width => group.size.x, height => group.size.y }
    }
}

/// JSON as a template sees it, with control and bidi-override characters dropped from all text.
fn view(json: &Json) -> Value {
    match json {
        Json::Null => Value::from(()),
        Json::Bool(flag) => Value::from(*flag),
        Json::Number(number) => Value::from(number.as_i64()),
        Json::String(text) => Value::from(one_line(text)),
        Json::Array(items) => Value::from(items.iter().map(view).collect::<Vec<_>>()),
        Json::Object(fields) => Value::from(
            fields
                .iter()
                .map(|(key, field)| (key.clone(), view(field)))
                .collect::<BTreeMap<_, _>>(),
        ),
    }
}

fn failed(cause: minijinja::Error) -> Error {
    Error::io(format!("cannot fill a page of the gallery: {cause}"))
}

/// A prompt keeps its lines. A character that could reorder them is spelled out, since the agent reads it.
fn with_hazards_shown(text: &str) -> String {
    let shown = |c: char| match crate::text::is_hazard(c) && !['\n', '\t'].contains(&c) {
        true => c.escape_unicode().to_string(),
        false => c.to_string(),
    };
    text.chars().map(shown).collect()
}
