use std::cell::{Cell, RefCell};

use super::ImportSettings;
use crate::warning::Warnings;
use crate::{Error, Limits, Place, Resolver, Warning, WarningKind, files, limits, resolver};

/// One reading of one model: its settings, what it has used of its limits, and its warnings.
pub(crate) struct Import<'a> {
    name: &'a str,
    pub(crate) settings: &'a ImportSettings,
    resolver: &'a dyn Resolver,
    read_bytes: Cell<u64>,
    decoded_bytes: Cell<u64>,
    keys: Cell<u64>,
    warnings: RefCell<Warnings>,
}

impl<'a> Import<'a> {
    pub(super) fn new(
        name: &'a str,
        size: usize,
        resolver: &'a dyn Resolver,
        settings: &'a ImportSettings,
    ) -> Self {
        Self {
            name,
            settings,
            resolver,
            read_bytes: Cell::new(size as u64),
            decoded_bytes: Cell::default(),
            keys: Cell::default(),
            warnings: RefCell::default(),
        }
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.settings.limits
    }

    /// Accounts for `count` values, before the memory for them is taken.
    pub(crate) fn reserve<T>(&self, count: usize) -> Result<(), Error> {
        let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
        let total = self.decoded_bytes.get().saturating_add(bytes);
        self.limits().check_decoded(total, self.read_bytes.get())?;
        self.decoded_bytes.set(total);
        Ok(())
    }

    /// Accounts for `count` keys and their times, before the memory for them is taken.
    pub(crate) fn reserve_keys<T>(&self, count: usize) -> Result<(), Error> {
        self.keys.update(|keys| keys.saturating_add(count as u64));
        self.limits().check_keys(self.keys.get())?;
        self.reserve::<(f32, T)>(count)
    }

    /// How much more may be decoded, for a library that takes its own memory.
    pub(crate) fn spare_bytes(&self) -> u64 {
        self.limits().most_decoded(self.read_bytes.get()).saturating_sub(self.decoded_bytes.get())
    }

    /// The error for a library that wanted more than [`Self::spare_bytes`].
    pub(crate) fn out_of_bytes(&self) -> Error {
        let most = self.limits().most_decoded(self.read_bytes.get());
        let name = if most == self.limits().decoded_bytes { "decoded_bytes" } else { "expansion" };
        limits::passed(format!("it decodes to more than the `{name}` limit allows, {most} bytes"))
    }

    /// The model's path, as it was given.
    pub(crate) fn name(&self) -> &str {
        self.name
    }

    /// The model's file name, without its folders or its extension.
    pub(crate) fn stem(&self) -> &str {
        let name = resolver::file_name(self.name);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// Reads a file that the model names.
    pub(crate) fn neighbour(&self, path: &str) -> Result<Vec<u8>, Error> {
        let read = || {
            let path = resolver::confine(path, self.settings.allow_outside_paths)?;
            let bytes = self.resolver.read(&path)?;
            files::check_content(&bytes, self.limits())?;
            self.read_bytes.update(|read| read + bytes.len() as u64);
            self.reserve::<u8>(bytes.len())?;
            Ok(bytes)
        };
        read().map_err(|error: Error| {
            let problem = format!("cannot read `{path}`: {}", error.problem);
            Error::new(error.kind, problem, error.remedy)
        })
    }

    pub(crate) fn warn(&self, kind: WarningKind, place: impl Into<Place>, message: String) {
        let warning = Warning { kind, file: self.name.to_owned(), place: place.into(), message };
        self.warnings.borrow_mut().push(warning);
    }

    pub(crate) fn warn_of_texture(&self, place: impl Into<Place>, error: &Error) {
        let message = format!("{}, so its texture is left out; {}", error.problem, error.remedy);
        self.warn(WarningKind::MissingTexture, place, message);
    }

    pub(super) fn into_warnings(self) -> Vec<Warning> {
        self.warnings.into_inner().finish()
    }
}
