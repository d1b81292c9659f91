//! Where JSON logs keep what is needed of a request. A layout is data: the names of six fields.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Time,
    Address,
    Host,
    Path,
    Agent,
    Status,
}

impl Field {
    pub const ALL: [(Self, &'static str); 6] = [
        (Self::Time, "time"),
        (Self::Address, "address"),
        (Self::Host, "host"),
        (Self::Path, "path"),
        (Self::Agent, "agent"),
        (Self::Status, "status"),
    ];
}

/// Caddy, Cloudflare, Traefik, and nginx's own names. Of an array, the first item counts.
/// The name after a `|` counts on a line that lacks the one before it.
#[rustfmt::skip]
const LAYOUTS: [[&str; 6]; 4] = [
    ["ts", "request.client_ip", "request.host", "request.uri", "request.headers.User-Agent", "status"],
    ["EdgeStartTimestamp", "ClientIP", "ClientRequestHost", "ClientRequestURI", "ClientRequestUserAgent", "EdgeResponseStatus"],
    ["StartUTC", "ClientHost", "RequestHost", "RequestPath", "request_User-Agent", "DownstreamStatus"],
    ["time_iso8601|time_local", "remote_addr", "host", "request_uri|request", "http_user_agent", "status"],
];

/// The keys of an object that are wanted.
#[derive(Default)]
pub(super) struct Keys(pub Vec<(Box<[u8]>, Wanted)>);

pub(super) enum Wanted {
    Value(Field),
    Fallback(Field),
    Object(Keys),
}

impl Keys {
    /// A dot leads into an object, or is part of the key.
    fn add(&mut self, name: &str, field: Field) {
        self.0.push((name.as_bytes().into(), Wanted::Value(field)));
        let Some((outer, inner)) = name.split_once('.') else {
            return;
        };
        if !self.0.iter().any(|(key, _)| **key == *outer.as_bytes()) {
            self.0
                .push((outer.as_bytes().into(), Wanted::Object(Self::default())));
        }
        if let Some((_, Wanted::Object(keys))) = self
            .0
            .iter_mut()
            .find(|(key, _)| **key == *outer.as_bytes())
        {
            keys.add(inner, field);
        }
    }
}

pub struct JsonLayouts(pub(super) [Keys; LAYOUTS.len()]);

impl JsonLayouts {
    /// The names that the user gives replace those of every layout.
    pub fn new(own_names: &[(Field, String)]) -> Self {
        Self(LAYOUTS.map(|names| {
            let (mut keys, mut fallbacks) = (Keys::default(), Vec::new());
            for ((field, _), name) in Field::ALL.into_iter().zip(names) {
                let own = own_names.iter().rfind(|(named, _)| *named == field);
                match (own, name.split_once('|')) {
                    (Some((_, own)), _) => keys.add(own.trim_end_matches("[0]"), field),
                    (None, Some((name, fallback))) => {
                        keys.add(name, field);
                        fallbacks.push((fallback.as_bytes().into(), Wanted::Fallback(field)));
                    }
                    (None, None) => keys.add(name, field),
                }
            }
            // These come last, so that they hide no key that the user gives.
            keys.0.extend(fallbacks);
            keys
        }))
    }
}
