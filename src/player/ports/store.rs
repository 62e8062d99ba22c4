//! The port that keeps saves and the profile, with its memory and prefixed forms.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Makes a key's new value from its present one.
pub type Change<'a> = &'a mut dyn FnMut(Option<&[u8]>) -> io::Result<Vec<u8>>;

/// Holds one story's saves and profile as JSON under keys such as `save:1`.
///
/// The director calls it on a worker thread, so methods may block.
///
/// ```
/// use std::sync::Arc;
/// use lute_tui::player::{KeyValueStore, MemoryStore, Prefixed};
///
/// let shared = Arc::new(MemoryStore::default());
/// Prefixed::new("story/", shared.clone()).set("save:1", b"{}")?;
/// assert_eq!(shared.keys()?, ["story/save:1"]);
/// # Ok::<(), std::io::Error>(())
/// ```
pub trait KeyValueStore: Send + Sync {
    /// The value under `key`.
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>>;

    /// Replaces a value with what `change` makes of it. No other writer comes between the
    /// read and the write, and a failure leaves the old value whole.
    fn update(&self, key: &str, change: Change) -> io::Result<()>;

    /// Replaces a value. A failure leaves the old value whole.
    fn set(&self, key: &str, value: &[u8]) -> io::Result<()> {
        self.update(key, &mut |_| Ok(value.to_vec()))
    }

    /// Removes a key, if it is there.
    fn remove(&self, key: &str) -> io::Result<()>;

    /// Every key that has a value.
    fn keys(&self) -> io::Result<Vec<String>>;

    /// Moves a damaged value to where nothing overwrites it, and says where that is.
    fn set_aside(&self, key: &str) -> io::Result<String> {
        let keys = self.keys()?;
        let mut names = (1..).map(|number| format!("corrupt:{number}:{key}"));
        let name = names.find(|name| !keys.contains(name)).unwrap_or_default();
        self.set(&name, &self.get(key)?.unwrap_or_default())?;
        self.remove(key)?;
        Ok(name)
    }
}

/// A store that lasts as long as the process.
#[derive(Debug, Default)]
pub struct MemoryStore {
    values: Mutex<BTreeMap<String, Vec<u8>>>,
}

impl MemoryStore {
    fn values(&self) -> MutexGuard<'_, BTreeMap<String, Vec<u8>>> {
        self.values.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl KeyValueStore for MemoryStore {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.values().get(key).cloned())
    }

    fn update(&self, key: &str, change: Change) -> io::Result<()> {
        let mut values = self.values();
        let value = change(values.get(key).map(Vec::as_slice))?;
        values.insert(key.to_owned(), value);
        Ok(())
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        self.values().remove(key);
        Ok(())
    }

    fn keys(&self) -> io::Result<Vec<String>> {
        Ok(self.values().keys().cloned().collect())
    }
}

/// The part of another store whose keys start with a prefix.
pub struct Prefixed {
    prefix: String,
    inner: Arc<dyn KeyValueStore>,
}

impl Prefixed {
    /// Keeps every key under `prefix` in `inner`.
    pub fn new(prefix: impl Into<String>, inner: Arc<dyn KeyValueStore>) -> Self {
        Self {
            prefix: prefix.into(),
            inner,
        }
    }

    fn whole(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }
}

impl KeyValueStore for Prefixed {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.inner.get(&self.whole(key))
    }

    fn update(&self, key: &str, change: Change) -> io::Result<()> {
        self.inner.update(&self.whole(key), change)
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        self.inner.remove(&self.whole(key))
    }

    fn keys(&self) -> io::Result<Vec<String>> {
        let keys = self.inner.keys()?;
        Ok(keys
            .iter()
            .filter_map(|key| key.strip_prefix(&self.prefix))
            .map(str::to_owned)
            .collect())
    }

    fn set_aside(&self, key: &str) -> io::Result<String> {
        self.inner.set_aside(&self.whole(key))
    }
}
