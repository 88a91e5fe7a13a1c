//! Organisations, over real TLS on loopback.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use serde_json::{Value, json};

use super::support::{HARBOUR, STRANGER, did, each, pilot_is, recorded, seed_of, with_pilot};
use crate::support::server::{Reply, Request, Server};
use crate::support::{RARE, Run, Sandbox};

/// Starts an https server, and has the sandbox trust its CA and allow its loopback address.
pub fn serve(
    sandbox: &mut Sandbox,
    reply: impl Fn(&Request) -> Reply + Send + Sync + 'static,
) -> Server {
    let mut root = CertificateParams::default();
    root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    root.distinguished_name.push(DnType::CommonName, "test CA");
    let root = CertifiedIssuer::self_signed(root, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let leaf =
        CertificateParams::new(["localhost".to_owned()]).unwrap().signed_by(&key, &root).unwrap();
    #[allow(deprecated)]
    let config = rustls::ServerConfig::builder_with_provider(
        rustls::crypto::ring::default_provider().into(),
    )
    .with_safe_default_protocol_versions()
    .unwrap()
    .with_no_client_auth()
    .with_single_cert(
        vec![leaf.der().clone()],
        PrivatePkcs8KeyDer::from(key.serialize_der()).into(),
    );
    sandbox.write("ca.pem", root.pem());
    sandbox.set("SSL_CERT_FILE", "ca.pem");
    sandbox.set("OPENAGENT_ALLOW_PRIVATE_HOSTS", "1");
    Server::start(Some(Arc::new(config.unwrap())), reply)
}

fn attest(sandbox: &Sandbox, url: &str) {
    sandbox.write("pilot.key", sandbox.bytes("seed-3.key"));
    sandbox.run("mint pilot.yaml --key pilot.key").exits(0);
    sandbox
        .run(&format!("org attest pilot.yaml --key {} --url {url}", sandbox.key_file(HARBOUR)))
        .exits(0);
}

/// A pilot that the server's domain vouches for.
pub fn attested() -> (Sandbox, Server) {
    let mut sandbox = with_pilot();
    let root = sandbox.path("site");
    let server = serve(&mut sandbox, move |request| Reply::file(&root, request));
    attest(&sandbox, &server.url);
    let document =
        sandbox.run(&format!("org init --url {} --name Harbour --key seed-20.key", server.url));
    sandbox.write("site/.well-known/openagent.json", document.exits(0).stdout);
    (sandbox, server)
}

#[test]
fn a_domain_vouches_for_its_agent() {
    let (sandbox, server) = attested();
    let (found, domain) =
        (sandbox.run("org verify pilot.yaml --json").exits(0).json(), &server.url[8..]);
    assert_eq!(
        (&found["domain"], &found["keyId"], &found["agent"]),
        (&json!(domain), &json!("org-1"), &json!(did(RARE)))
    );
    sandbox.write("copy.yaml", sandbox.read("pilot.yaml"));
    sandbox.run("tier pilot.yaml copy.yaml").exits(0).says(&format!("{domain} ✓"));
    assert_eq!(server.requests().len(), 2, "a fleet asks once");
    assert_eq!(pilot_is(&sandbox, "Rare", "--offline").says("offline").json()["org"], Value::Null);
}

#[test]
fn a_page_on_a_shared_host_is_shown_with_its_path() {
    let (sandbox, server) = attested();
    let url = format!("{}/crews/east", server.url);
    attest(&sandbox, &url);
    sandbox.write("site/crews/east/openagent.json", "");
    sandbox
        .run(&format!(
            "org init --url {url} --name East --key seed-20.key -o site/crews/east/openagent.json"
        ))
        .exits(0);
    assert_eq!(pilot_is(&sandbox, "Rare", "").json()["org"], url[8..]);
}

#[test]
fn each_broken_link_in_the_chain_is_named() {
    let (mut sandbox, server) = attested();
    let path = "site/.well-known/openagent.json";
    let (document, pilot) = (sandbox.read(path), sandbox.read("pilot.yaml"));
    let init = format!(
        "org init --url {} --name Harbour --key {}",
        server.url,
        sandbox.key_file(STRANGER)
    );
    for (published, cause) in [
        (sandbox.run(&init).stdout, "no key that"),
        (document.replace("did:web:localhost", "did:web:elsewhere"), "for another did"),
        ("<html>".to_owned(), "not valid JSON"),
    ] {
        sandbox.write(path, published);
        sandbox.run("org verify pilot.yaml").exits(1).says(cause);
    }
    sandbox.write(path, document);
    sandbox.edit("pilot.yaml", "Lock keeper", "Admiral");
    sandbox.run("org verify pilot.yaml").exits(1).says("changed after signing");
    let copied = pilot[..pilot.find("provenance:").unwrap()].to_owned()
        + &pilot[pilot.find("\norg:").unwrap()..];
    sandbox.minted("pilot.yaml", &copied, STRANGER);
    sandbox.run("org verify pilot.yaml").exits(1).says("another agent's key");
    sandbox.write("pilot.yaml", pilot);
    sandbox.set("SSL_CERT_FILE", "absent.pem");
    sandbox.run("org verify pilot.yaml").exits(1).says("certificate");
    sandbox.set("OPENAGENT_ALLOW_PRIVATE_HOSTS", "0");
    sandbox.run("org verify pilot.yaml").exits(1).says("private or loopback");
}

#[test]
fn https_is_never_left_for_http() {
    let (mut sandbox, plain) = (with_pilot(), Server::new(|_| Reply::ok("{}")));
    let target = plain.url.clone();
    let server = serve(&mut sandbox, move |_| Reply::redirect(&target));
    attest(&sandbox, &server.url);
    sandbox.run("org verify pilot.yaml").exits(1).says("from https down to http");
    assert!(plain.requests().is_empty());
}

#[test]
fn attesting_needs_the_agent_s_signature_afterwards() {
    let sandbox = with_pilot();
    let line = format!(
        "org attest pilot.yaml --key {} --url https://a.example",
        sandbox.key_file(HARBOUR)
    );
    sandbox
        .run(&format!("{line} --agent {}", did(STRANGER)))
        .exits(2)
        .says("not this persona's key");
    sandbox.run(&format!("{line} --issued-at today")).exits(2).says("not a time");
    sandbox.run(&line).exits(0).says("openagent mint pilot.yaml");
    pilot_is(&sandbox, "Ungraded", "--offline");
    sandbox.run("mint pilot.yaml --key seed-3.key").exits(0).says("RARE");
}

#[test]
fn documents_and_attestations_are_written_as_recorded() {
    let (vectors, sandbox) = (&recorded("statements.json")["org"], Sandbox::new());
    let init = format!(
        "org init --url https://saltmarsh.example --name 'Saltmarsh Pilots' --key {}",
        sandbox.key_file(1)
    );
    assert_eq!(sandbox.run(&init).json(), vectors["document_single_key"]);
    for vector in each(&vectors["attestations"]) {
        sandbox.write("p.yaml", crate::support::persona("nessa"));
        let fields = ["did", "agent", "key_id", "issued_at"].into_iter();
        let flags = fields.filter_map(|name| {
            Some(format!("--{}={}", name.replace('_', "-"), vector["block"][name].as_str()?))
        });
        let key = sandbox.key_file(seed_of(&vector["signer_seed_hex"]));
        Run::of(sandbox.command(["org", "attest", "p.yaml", "--key", &key]).args(flags)).exits(0);
        let written: Value = serde_yaml::from_str(&sandbox.read("p.yaml")).unwrap();
        assert_eq!(written["org"]["verification"], vector["block"]);
    }
}

#[test]
fn an_attestation_gives_the_name_that_the_organisation_was_started_with() {
    let sandbox = Sandbox::new();
    let org = format!("--url https://tidewater.example --key {}", sandbox.key_file(HARBOUR));
    sandbox.run(&format!("org init {org} --name Tidewater")).exits(0);
    for (flags, name) in [("", "name: Tidewater\n"), ("--name Ebb", "name: Ebb\n")] {
        sandbox.write("p.yaml", crate::support::persona("pilot"));
        sandbox.run("mint p.yaml").exits(0);
        sandbox.run(&format!("org attest p.yaml {org} {flags}")).exits(0).omits("warning");
        assert!(sandbox.read("p.yaml").contains(name), "{}", sandbox.read("p.yaml"));
    }
}
