//! Handshakes, receipts and delegations.
//!
//! ```
//! use openagent::ops::statements::{self, Answer, Speaker};
//! use openagent::ops::{Context, Input, Settings};
//! use openagent::{Persona, SecretKey};
//!
//! let (context, key) = (Context::new(Settings::default())?, SecretKey::generate()?);
//! let persona = Persona::load("examples/wick.persona.yaml")?.mint(&key)?;
//! let wick = Speaker::Given(Box::new(key), Some(Box::new(persona)));
//! let presentation = statements::present(&context, &wick, None, None)?.to_string();
//!
//! let (nonce, verifier) = (statements::challenge()?.nonce, Some("harbour.example".to_owned()));
//! let signature = statements::respond(&context, &wick, &nonce, verifier.as_deref())?.signature;
//!
//! let presentation = Input::given("wick".into(), presentation.into(), None)?;
//! let answer = Answer { nonce, signature, verifier, ..Answer::default() };
//! let live = statements::verify_response(&context, &presentation, &answer)?;
//! assert_eq!(live.persona.unwrap().id, "wick");
//! # Ok::<(), openagent::Error>(())
//! ```
//!
//! A statement is kept as the JSON that was signed, since a field that we do not know is signed too.

mod common;
mod delegations;
mod handshakes;
pub(super) mod read;
mod receipts;

pub use self::common::{Speaker, require_revocations};
pub use self::delegations::{
    Attributions, DelegationRequest, Span, attribute, sign_delegation, verify_delegation,
};
pub use self::handshakes::{
    Answer, Challenge, LiveKey, Response, challenge, present, respond, verify_response,
};
pub use self::receipts::{
    ReceiptCheck, ReceiptRequest, Signers, cosign_receipt, history, sign_receipt, verify_receipt,
};
pub use crate::trust::delegation::Statement;
pub use crate::trust::history::History;
