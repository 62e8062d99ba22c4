//! Finds the PulseAudio server and connects to it. The `pulseaudio` crate's own search knows
//! neither TCP nor bare paths, which are what a forwarded `PULSE_SERVER` usually holds.

use std::net::{TcpStream, ToSocketAddrs};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fmt, io};

const DEFAULT_PORT: u16 = 4713;

/// Where a server listens.
#[derive(Debug, PartialEq)]
pub(super) enum Address {
    Unix(PathBuf),
    Tcp(String, u16),
}

impl Address {
    /// The addresses to try in turn: those in `PULSE_SERVER`, else the session's own server.
    pub fn candidates() -> Vec<Self> {
        let named = env::var("PULSE_SERVER").unwrap_or_default();
        if !named.trim().is_empty() {
            return named.split_whitespace().map(Self::parse).collect();
        }
        let folder = env::var_os("PULSE_RUNTIME_PATH")
            .map(PathBuf::from)
            .or_else(|| Some(dirs::runtime_dir()?.join("pulse")));
        Vec::from_iter(folder.map(|folder| Self::Unix(folder.join("native"))))
    }

    fn parse(text: &str) -> Self {
        // An address may begin with the id of its machine, in braces.
        let text = text.split_once('}').map_or(text, |(_, address)| address);
        let text = text.strip_prefix("unix:").unwrap_or(text);
        if text.starts_with('/') {
            return Self::Unix(text.into());
        }
        let text = ["tcp:", "tcp4:", "tcp6:"]
            .into_iter()
            .find_map(|scheme| text.strip_prefix(scheme))
            .unwrap_or(text);
        let (host, port) = text
            .rsplit_once(':')
            .and_then(|(host, port)| Some((host, port.parse().ok()?)))
            .unwrap_or((text, DEFAULT_PORT));
        Self::Tcp(host.trim_matches(['[', ']']).to_owned(), port)
    }

    /// Connects. Both kinds of socket are read, written and shut down by the same system
    /// calls, so one type serves for both.
    pub fn connect(&self, timeout: Duration) -> io::Result<UnixStream> {
        let (host, port) = match self {
            Self::Unix(path) => return UnixStream::connect(path),
            Self::Tcp(host, port) => (host.as_str(), *port),
        };
        let mut outcome = Err(io::ErrorKind::NotFound.into());
        for address in (host, port).to_socket_addrs()? {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, timeout));
        }
        let socket = outcome?;
        socket.set_nodelay(true)?;
        Ok(OwnedFd::from(socket).into())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unix(path) => write!(f, "{}", path.display()),
            Self::Tcp(host, port) => write!(f, "{host}:{port}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_server_is_understood() {
        let tcp = |host: &str, port| Address::Tcp(host.into(), port);
        for (text, address) in [
            ("/a/native", Address::Unix("/a/native".into())),
            ("{0f}unix:/a/native", Address::Unix("/a/native".into())),
            ("localhost", tcp("localhost", 4713)),
            ("tcp:localhost:24713", tcp("localhost", 24713)),
            ("tcp6:[::1]:9", tcp("::1", 9)),
            ("[::1]", tcp("::1", 4713)),
        ] {
            assert_eq!(Address::parse(text), address);
        }
    }
}
