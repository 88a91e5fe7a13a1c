//! Organisations: a domain publishes keys, and one of them vouches for an agent.

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use url::Url;

use super::provenance::Verified;
use crate::diagnostic::Code;
use crate::identity::{canonical, uri_component};
use crate::persona::text_at;
use crate::system::net::{self, Network};
use crate::system::{clock, encoding};
use crate::text::shorten;
use crate::{Did, Error, ErrorKind, Persona, Result, SecretKey, limits};

const DEFAULT_KEY_ID: &str = "org-1";

/// A `did:web`, and the address of its document.
#[derive(Clone, Debug)]
pub struct WebDid {
    text: String,
    site: Url,
}

impl WebDid {
    pub fn from_url(text: &str) -> Result<Self> {
        let url = net::web_url(text)
            .filter(|url| url.scheme() == "https" || url.host_str() == Some("localhost"));
        let refusal = || {
            Error::usage(format!("'{}' is not the https URL of a domain", shorten(text, 80)))
                .with_hint("write it as https://your-org.example")
        };
        let url = url.ok_or_else(refusal)?;
        let mut host = url.domain().ok_or_else(refusal)?.to_owned();
        host.extend(url.port().map(|port| format!(":{port}")));
        let segments: Vec<&str> =
            url.path().split('/').filter(|segment| !segment.is_empty()).collect();
        let parts: Vec<String> =
            [host.as_str()].iter().chain(&segments).map(|part| uri_component(part)).collect();
        let site =
            Url::parse(&format!("https://{host}/{}", segments.join("/"))).map_err(|_| refusal())?;
        Ok(Self { text: format!("did:web:{}", parts.join(":")), site })
    }

    /// Parses a `did:web`. The did must survive a round trip through its URL, so that the domain
    /// shown to the user is the domain that is contacted.
    pub fn parse(text: &str) -> Result<Self> {
        let parts = text.strip_prefix("did:web:").unwrap_or_default().split(':');
        let parts: Vec<_> =
            parts.map(|part| percent_decode_str(part).decode_utf8_lossy()).collect();
        let did = Self::from_url(&format!("https://{}", parts.join("/"))).ok();
        let did = did.filter(|did| did.text.eq_ignore_ascii_case(text)).ok_or_else(|| {
            Error::usage(format!("'{}' is not the did:web of a domain", shorten(text, 80)))
                .with_hint("write it as did:web:your-org.example")
        })?;
        Ok(Self { text: text.to_owned(), ..did })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn document_url(&self) -> Url {
        let mut url = self.site.clone();
        let folder = if url.path() == "/" { "/.well-known" } else { self.site.path() };
        url.set_path(&format!("{folder}/openagent.json"));
        url
    }

    /// The host with its port and path, so that a user's page on a shared host cannot pass for the
    /// whole host.
    pub fn domain(&self) -> String {
        self.site.as_str().trim_start_matches("https://").trim_end_matches('/').to_owned()
    }

    pub(crate) fn fetch_document(&self, network: &Network) -> Result<OrgDocument> {
        let url = self.document_url();
        encoding::json(&network.get(&url, limits::CONFIG)?)
            .map_err(|error| error.about(net::shown(&url)))
    }
}

/// What an organisation publishes as `openagent.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OrgDocument {
    openagent_org: Option<String>,
    /// Its `did:web`.
    pub did: String,
    /// Its name.
    pub name: Option<String>,
    /// Its address.
    pub url: Option<String>,
    keys: Vec<Value>,
    /// The dids of the agents that the organisation no longer vouches for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    withdrawn: Vec<String>,
    /// Fields that this tool does not know, kept so that adding a key does not lose them.
    #[serde(flatten)]
    other: Map<String, Value>,
}

impl OrgDocument {
    pub fn new(did: &WebDid) -> Self {
        let (version, did) = (Some("0.1".to_owned()), did.text.clone());
        Self {
            openagent_org: version,
            did,
            name: None,
            url: None,
            keys: Vec::new(),
            withdrawn: Vec::new(),
            other: Map::new(),
        }
    }

    /// The public keys that may vouch for an agent.
    pub fn keys(&self) -> Vec<Did> {
        self.keys.iter().filter_map(key_of).collect()
    }

    /// Stops vouching for one agent, whatever attestation it holds.
    pub fn withdraw(&mut self, agent: &Did) {
        if !self.withdrawn.contains(&agent.to_string()) {
            self.withdrawn.push(agent.to_string());
        }
    }

    pub fn key_ids(&self) -> Vec<String> {
        self.keys.iter().map(id_of).collect()
    }

    /// Lists a key under `id`, or else under the first of `org-1`, `org-2`… that is free.
    pub fn add_key(&mut self, key: &Did, id: Option<&str>) -> Result<()> {
        let is_listed = |entry: &Value| {
            key_of(entry).as_ref() == Some(key) && id.is_none_or(|id| id == id_of(entry))
        };
        if self.keys.iter().any(is_listed) {
            return Ok(());
        }
        let taken = self.key_ids();
        let free = || (1..).map(|number| format!("org-{number}")).find(|id| !taken.contains(id));
        let id = id.map(str::to_owned).or_else(free).unwrap_or_default();
        if taken.contains(&id) {
            return Err(Error::usage(format!("the document already has another key named '{id}'"))
                .with_code(Code::WouldOverwrite)
                .with_hint("choose another name for the key"));
        }
        self.keys.push(json!({ "id": id, "type": "Ed25519", "key": key.pem() }));
        Ok(())
    }
}

fn id_of(entry: &Value) -> String {
    text_at(entry, "/id").unwrap_or(DEFAULT_KEY_ID).to_owned()
}

fn key_of(entry: &Value) -> Option<Did> {
    Did::from_public_key(text_at(entry, "/key")?).ok()
}

/// The `org.verification` block of a persona.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attestation {
    did: String,
    agent: String,
    signature: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    key_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    issued_at: Option<String>,
}

impl Attestation {
    pub fn sign(
        org: &WebDid,
        agent: &Did,
        key: &SecretKey,
        key_id: Option<String>,
        issued_at: Option<String>,
    ) -> Result<Self> {
        issued_at.as_deref().map(clock::parse).transpose()?;
        let mut block = Self {
            did: org.text.clone(),
            agent: agent.to_string(),
            signature: String::new(),
            key_id,
            issued_at,
        };
        block.signature = key.sign(block.signed_text());
        Ok(block)
    }

    pub fn of(persona: &Persona) -> Option<Self> {
        Self::deserialize(persona.value().pointer("/org/verification")?).ok()
    }

    pub fn org(&self) -> Result<WebDid> {
        WebDid::parse(&self.did)
    }

    fn signed_text(&self) -> String {
        let mut body = json!({ "did": self.did, "agent": self.agent });
        if let Some(time) = &self.issued_at {
            body["issued_at"] = time.as_str().into();
        }
        canonical(&body)
    }

    /// Checks the attestation against the organisation's document. `publish` supplies that
    /// document, and is called only after the checks that need no document have passed.
    pub fn verify(
        &self,
        proof: &Verified,
        publish: impl FnOnce(&WebDid) -> Result<OrgDocument>,
    ) -> Result<Affiliation> {
        if self.agent != proof.did().as_str() {
            return Err(Error::rejected("the attestation is for another agent's key")
                .with_code(Code::NotAttested)
                .with_hint("have the organisation attest this persona"));
        }
        let as_verdict = |error: Error| error.with_kind(ErrorKind::Rejected);
        self.issued_at.as_deref().map(clock::parse).transpose().map_err(as_verdict)?;
        let org = self.org().map_err(as_verdict)?;
        let document = publish(&org)?;
        if document.did != self.did {
            return Err(Error::rejected(format!(
                "the document at {} is for another did",
                org.document_url()
            )));
        }
        let has_signed = |entry: &&Value| {
            let key = key_of(entry);
            key.is_some_and(|key| key.signed_base64(self.signed_text(), &self.signature))
        };
        let mut eligible = document
            .keys
            .iter()
            .filter(|entry| self.key_id.as_ref().is_none_or(|id| *id == id_of(entry)));
        match eligible.find(has_signed).map(id_of) {
            Some(_) if document.withdrawn.contains(&self.agent) => {
                Err(Error::rejected(format!("{} has retired this agent", org.domain()))
                    .with_code(Code::Retired)
                    .with_hint(
                        "the agent no longer speaks for that organisation, so do not rely on it",
                    ))
            }
            Some(key_id) => Ok(Affiliation { org, document, key_id }),
            None => Err(Error::rejected(match &self.key_id {
                Some(id) => format!(
                    "{} publishes no key '{}' that signed the attestation",
                    org.domain(),
                    shorten(id, 40)
                ),
                None => format!("no key that {} publishes signed the attestation", org.domain()),
            })),
        }
    }
}

/// Proof that a domain vouches for an agent. Only [`Attestation::verify`] makes one.
#[derive(Clone, Debug)]
pub struct Affiliation {
    org: WebDid,
    document: OrgDocument,
    key_id: String,
}

impl Affiliation {
    pub fn domain(&self) -> String {
        self.org.domain()
    }

    pub fn document(&self) -> &OrgDocument {
        &self.document
    }

    pub fn key_id(&self) -> &str {
        &self.key_id
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trust::provenance;

    fn vectors() -> Value {
        let path = "../../tests/fixtures/interop/statements.json";
        encoding::json::<Value>(&std::fs::read(path).unwrap()).unwrap()["org"].take()
    }

    #[test]
    fn urls_map_to_the_recorded_dids_and_back() {
        for vector in vectors()["did_web"].as_array().unwrap() {
            let org = WebDid::from_url(vector["url"].as_str().unwrap());
            assert_eq!(org.as_ref().ok().map(WebDid::as_str), vector["did"].as_str());
            if let Some(did) = vector["did"].as_str() {
                assert_eq!(
                    WebDid::parse(did).unwrap().document_url().as_str(),
                    vector["document_url"]
                );
            }
        }
    }

    #[test]
    fn a_did_cannot_show_one_domain_and_ask_another() {
        for rest in [
            "a.example%40b.example",
            "a.example%2Fb",
            "a.example:..:b",
            "a.example%23",
            "127.0.0.1",
            "",
        ] {
            assert!(WebDid::parse(&format!("did:web:{rest}")).is_err(), "{rest}");
        }
    }

    #[test]
    fn the_recorded_attestations_have_the_recorded_verdicts() {
        let vectors = vectors();
        let document = OrgDocument::deserialize(&vectors["document"]).unwrap();
        for vector in vectors["attestations"].as_array().unwrap() {
            let persona = Persona::parse(vector["persona"].to_string()).unwrap();
            let (block, proof) =
                (Attestation::of(&persona).unwrap(), provenance::verify(&persona, None));
            assert_eq!(block.signed_text(), vector["canonical"]);
            let verdict = block.verify(proof.require().unwrap(), |_| Ok(document.clone())).ok();
            assert_eq!(
                verdict.as_ref().map(Affiliation::key_id),
                vector["result"]["keyId"].as_str()
            );
        }
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn the_did_web_examples_of_the_standard_resolve() {
        let bytes = std::fs::read("../../../shared/outside/standards/did-web.json").unwrap();
        let vectors: [Value; 3] = encoding::json(&bytes).unwrap();
        for vector in vectors {
            let url = WebDid::parse(vector["did"].as_str().unwrap()).unwrap().document_url();
            assert_eq!(url.as_str().replace("openagent.json", "did.json"), vector["url"]);
        }
    }
}
