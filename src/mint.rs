//! Minting from the library, with a key that the caller holds and no keystore.

use crate::ops::Environment;
use crate::ops::signing::mint_with;
use crate::resolver::Resolver;
use crate::system::net::Network;
use crate::trust::mint::Changes;
use crate::{Persona, Result, SecretKey};

impl Persona {
    /// Signs the persona, and pins its face if that is a picture in a file, a data URI or
    /// [`Self::with_face`].
    ///
    /// Only the blocks concerned change in [`Self::to_bytes`]; nothing is written to disk.
    ///
    /// # Errors
    /// When the persona already carries a different key: an identity never changes silently. Also
    /// when its face lies outside its folder: give such a picture with [`Self::with_face`].
    pub fn mint(&self, key: &SecretKey) -> Result<Self> {
        let environment = Environment::of_process();
        let face = Resolver::for_user(&environment).face(self, &Network::offline());
        mint_with(self, key, &face, &Changes::minting(), &environment.clock())
    }
}
