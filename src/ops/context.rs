//! What an operation is given: the files that personas may name, the clock, the keystore and the network.

use std::path::PathBuf;
use std::sync::{Arc, Once, OnceLock};

use serde::Serialize;

#[cfg(feature = "draw")]
use crate::Renderer;
#[cfg(feature = "draw")]
use crate::card::check::{DecodedVideo, Player};
use crate::identity::keystore::Keystore;
use crate::identity::keystore::supplied::SuppliedKeys;
use crate::persona::face::FaceFile;
use crate::profile::Verifier;
use crate::resolver::Resolver;
use crate::system::Environment;
use crate::system::clock::Clock;
use crate::system::net::{Fetched, Network};
use crate::system::outputs::Outputs;
use crate::text::shorten;
use crate::trust::registry::Registries;
pub use crate::trust::registry::given::Memory;
use crate::{Diagnostic, Did, Error, ErrorKind, Persona, Profile, Result};

/// What a [`Context`] is made from. The default has no home, and trusts no registry.
#[derive(Default)]
pub struct Settings {
    /// The variables, which name the home. The default has none, and so has no keystore.
    pub environment: Environment,
    /// Opens no socket.
    pub offline: bool,
    /// Folders from which any persona's pictures may be read.
    pub face_roots: Vec<PathBuf>,
    /// Personas and imports may name no file outside the working folder, whatever vouches for it.
    pub confined: bool,
    /// The registries to trust.
    pub registries: RegistryChoice,
    /// Otherwise the built-in registry is read from the cache.
    pub contact_built_in: bool,
    /// Font files, for characters that the bundled fonts lack.
    pub fonts: Vec<PathBuf>,
    /// More fonts, already in memory.
    pub font_files: Vec<Vec<u8>>,
    /// Uses none of the machine's fonts.
    pub no_system_fonts: bool,
    /// Takes the place of the network.
    pub fetched: Option<Arc<Fetched>>,
    /// The frames of the video that is to be verified. They take the place of ffmpeg.
    #[cfg(feature = "draw")]
    pub video: Option<Box<dyn DecodedVideo>>,
}

/// Which registries may confer Mythical.
#[derive(Default)]
pub enum RegistryChoice {
    /// None, not even the bundled one.
    #[default]
    None,
    /// The bundled one, those of the home and the environment, and these.
    Configured(Vec<String>),
    /// The bundled one, and these.
    Given(Vec<GivenRegistry>),
}

/// A registry whose files the front end has fetched.
#[derive(Clone)]
pub struct GivenRegistry {
    /// The reader's name for the registry.
    pub name: String,
    /// The bytes of `index.json`.
    pub index: Vec<u8>,
    /// The bytes of `index.json.sig`.
    pub signature: Vec<u8>,
    /// A did, or a public key in PEM.
    pub key: String,
    /// What the front end remembers of it. With this, an index that does not verify is no error.
    pub memory: Option<Memory>,
    /// Why its files could not be fetched.
    pub unreachable: Option<String>,
    /// The address of `index.json`. With it, a copy of a card is compared with a member's persona.
    pub url: Option<String>,
}

/// What a [`GivenRegistry`] with a memory came to.
#[derive(Serialize)]
pub struct RegistryState {
    /// Why it confers nothing.
    pub fault: Option<String>,
    /// What to store, and give back next time.
    pub memory: Memory,
}

impl GivenRegistry {
    fn add_to(&self, registries: &mut Registries) -> Result<Option<Memory>> {
        let add = |key: Did| {
            let Some(memory) = self.memory.clone() else {
                return registries
                    .add(&self.name, &self.index, &self.signature, &key)
                    .map(|()| None);
            };
            let answer = match &self.unreachable {
                Some(why) => Err(Error::new(ErrorKind::Unreachable, why)),
                None => Ok((&self.index[..], &self.signature[..])),
            };
            registries.add_remembered(&self.name, &key, answer, memory).map(Some)
        };
        Did::parse(&self.key)
            .and_then(add)
            .map_err(|error| error.about(format!("registry '{}'", shorten(&self.name, 60))))
    }

    /// Checks its index, and says what to remember of it from now on.
    pub fn state(&self) -> Result<RegistryState> {
        let mut registries = Registries::default();
        let memory = self.add_to(&mut registries)?.unwrap_or_default();
        let fault = registries.statuses().iter().find_map(|status| status.fault());
        Ok(RegistryState { fault: fault.map(|fault| fault.message().to_owned()), memory })
    }
}

/// All that an operation may use besides its request: the keystore, registries, network and fonts.
///
/// It reads the registries once, when an operation first needs them. A program that runs for long
/// should make a new one for each job, so that it sees new revocations.
pub struct Context {
    settings: Settings,
    pub(crate) files: Arc<Resolver>,
    pub(crate) clock: Clock,
    pub(crate) network: Network,
    keystore_tidied: Once,
    supplied_keys: OnceLock<Result<SuppliedKeys>>,
    verifier: OnceLock<Result<Verifier>>,
    #[cfg(feature = "draw")]
    renderer: OnceLock<Result<Renderer>>,
    /// The personas of each team whose agents were verified, by the team's folder.
    #[cfg(feature = "cli")]
    pub(super) casts: std::sync::Mutex<
        std::collections::HashMap<PathBuf, Arc<[crate::card::check::copy::KnownPersona]>>,
    >,
}

impl Settings {
    /// What the command line uses when it is given no flag: this process's environment, the home
    /// that it names, and the user's own registries.
    pub fn of_user() -> Self {
        Self::with_environment(Environment::of_process())
    }

    /// Like [`Self::of_user`], with keys, registries and caches in this folder. It reads no variable.
    pub fn with_home(home: impl Into<PathBuf>) -> Self {
        Self::with_environment(Environment::default().with("OPENAGENT_HOME", home.into()))
    }

    fn with_environment(environment: Environment) -> Self {
        Self { environment, registries: RegistryChoice::Configured(Vec::new()), ..Self::default() }
    }
}

impl Context {
    /// Fails if one of the face roots is not a folder.
    pub fn new(settings: Settings) -> Result<Self> {
        let environment = &settings.environment;
        Ok(Self {
            files: Arc::new(
                Resolver::new(environment, &settings.face_roots)?.confined(settings.confined),
            ),
            clock: environment.clock(),
            network: match &settings.fetched {
                Some(fetched) => Network::of_fetched(Arc::clone(fetched)),
                None => Network::new(environment, settings.offline),
            },
            keystore_tidied: Once::new(),
            supplied_keys: OnceLock::new(),
            verifier: OnceLock::new(),
            #[cfg(feature = "draw")]
            renderer: OnceLock::new(),
            #[cfg(feature = "cli")]
            casts: Default::default(),
            settings,
        })
    }

    pub(crate) fn environment(&self) -> &Environment {
        &self.settings.environment
    }

    #[cfg(feature = "convert")]
    pub(crate) fn is_confined(&self) -> bool {
        self.settings.confined
    }

    /// The network for an address that the caller typed, which may therefore be a private one. A
    /// confined caller is not the user, and has no such right.
    #[cfg(feature = "draw")]
    pub(crate) fn network_for(&self, typed: &url::Url) -> Network {
        let mut network = self.network.clone();
        if !self.settings.confined {
            network.name(typed);
        }
        network
    }

    pub(crate) fn keystore(&self) -> Result<Keystore> {
        let store = Keystore::open(self.environment())?;
        self.keystore_tidied.call_once(|| store.tidy());
        Ok(store)
    }

    pub(crate) fn outputs(&self) -> Outputs {
        Outputs::of(self.environment())
    }

    pub(crate) fn supplied_keys(&self) -> Result<&SuppliedKeys> {
        let read = || SuppliedKeys::read(self.environment());
        self.supplied_keys.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// Reads the registries now, and fails if one is configured wrongly.
    pub fn load_registries(&self) -> Result<()> {
        self.verifier().map(drop)
    }

    pub(crate) fn verifier(&self) -> Result<&Verifier> {
        let load = || {
            let (network, files) = (self.network.clone(), Arc::clone(&self.files));
            match &self.settings.registries {
                RegistryChoice::None => Ok(Verifier::new(Registries::default(), network, files)),
                RegistryChoice::Given(given) => {
                    let mut registries = Registries::bundled();
                    for registry in given {
                        registry.add_to(&mut registries)?;
                        registries.set_address(&registry.name, registry.url.as_deref());
                    }
                    Ok(Verifier::new(registries, network, files))
                }
                RegistryChoice::Configured(specs) => Verifier::configured(
                    self.environment(),
                    specs,
                    self.settings.contact_built_in,
                    network,
                    files,
                ),
            }
        };
        self.verifier.get_or_init(load).as_ref().map_err(Clone::clone)
    }

    /// Why each registry that has been consulted confers nothing.
    pub fn registry_warnings(&self) -> Vec<Diagnostic> {
        self.verifier.get().into_iter().flatten().flat_map(Verifier::warnings).collect()
    }

    /// The renderer, with the fonts of the settings.
    #[cfg(feature = "draw")]
    pub fn renderer(&self) -> Result<&Renderer> {
        let load = || {
            let mut renderer = Renderer::new();
            if self.settings.no_system_fonts {
                renderer = renderer.without_system_fonts();
            }
            let renderer = self.settings.fonts.iter().try_fold(renderer, Renderer::with_font)?;
            self.settings.font_files.iter().cloned().try_fold(renderer, Renderer::with_font_bytes)
        };
        self.renderer.get_or_init(load).as_ref().map_err(Clone::clone)
    }

    #[cfg(feature = "draw")]
    pub(crate) fn player(&self) -> Player<'_> {
        Player(self.settings.video.as_deref())
    }

    /// The persona's face, fetched if it is at a URL.
    pub(crate) fn face(&self, persona: &Persona) -> Result<Option<FaceFile>> {
        self.files.face(persona, &self.network)
    }

    /// The persona's face, unless it is at a URL.
    pub(crate) fn local_face(&self, persona: &Persona) -> Result<Option<FaceFile>> {
        self.files.face(persona, &Network::offline())
    }

    /// Checks a persona's signature, and asks the registries about its key if it has one. It
    /// contacts no organisation.
    pub(crate) fn grade(
        &self,
        persona: Persona,
        face: Result<Option<FaceFile>>,
    ) -> Result<Profile> {
        Ok(match persona.fields().provenance.signature {
            Some(_) => Profile::new(persona, face, &self.verifier()?.registries),
            None => Profile::new(persona, face, &Registries::default()),
        })
    }

    /// Like [`Self::grade`], for a command that uses no picture. A face on disk is still compared
    /// with its pin.
    pub(crate) fn grade_words(&self, persona: Persona) -> Result<Profile> {
        let face = if persona.face_pin().is_some() { self.local_face(&persona) } else { Ok(None) };
        self.grade(persona, face)
    }
}
