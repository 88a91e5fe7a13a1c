//! Minting from the library, with a key that the caller holds and no keystore.

use crate::ops::Environment;
use crate::ops::signing::mint_with;
use crate::persona::face;
use crate::resolver::{Purpose, Resolver};
use crate::system::net::Network;
use crate::trust::mint::Changes;
use crate::{Persona, Result, SecretKey};

impl Persona {
    /// Signs the persona, and pins its face if that is a picture in a file, a data URI or
    /// [`Self::with_face`]. A path may lead anywhere, so give someone else's persona to
    /// [`Self::parse`], which lets it read no file.
    ///
    /// Only the blocks concerned change in [`Self::to_bytes`]; nothing is written to disk.
    ///
    /// # Errors
    /// When the persona already carries a different key: an identity never changes silently.
    pub fn mint(&self, key: &SecretKey) -> Result<Self> {
        let environment = Environment::of_process();
        let face = Resolver::for_user(&environment).face(self, Purpose::Pin, &Network::offline());
        mint_with(self, key, face::found(&face), &Changes::minting(), &environment.clock())
    }
}
