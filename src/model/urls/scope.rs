//! Which addresses a URL may lead to, given who supplied it.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

/// How far an address is from this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Public,
    /// Where cloud machines keep their credentials.
    LinkLocal,
    Private,
    Loopback,
}

/// Who supplied a URL. Later values may lead to more addresses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Supplier {
    Server(Scope),
    #[default]
    User,
}

impl Scope {
    pub fn of(address: IpAddr) -> Self {
        match address {
            IpAddr::V4(v4) if v4.is_loopback() || v4.octets()[0] == 0 => Self::Loopback,
            IpAddr::V4(v4) if v4.is_link_local() => Self::LinkLocal,
            IpAddr::V4(v4) if v4.is_private() || matches!(v4.octets(), [100, 64..128, ..]) => {
                Self::Private
            }
            IpAddr::V4(_) => Self::Public,
            IpAddr::V6(v6) if v6.is_loopback() || v6.is_unspecified() => Self::Loopback,
            IpAddr::V6(v6) if v6.is_unicast_link_local() => Self::LinkLocal,
            // The second range is the retired site-local one, fec0::/10.
            IpAddr::V6(v6) if v6.is_unique_local() || v6.segments()[0] >> 6 == 0x3FB => {
                Self::Private
            }
            IpAddr::V6(v6) => embedded_ipv4(v6).map_or(Self::Public, |v4| Self::of(v4.into())),
        }
    }

    /// The scope of a URL's host as it is written. Any name but `localhost` counts as public.
    pub fn of_host(url: &Url) -> Self {
        url.host().map_or(Self::Public, |host| Self::of_name(&host))
    }

    pub(super) fn of_name(host: &Host<impl AsRef<str>>) -> Self {
        match *host {
            Host::Ipv4(address) => Self::of(address.into()),
            Host::Ipv6(address) => Self::of(address.into()),
            Host::Domain(ref name)
                if name.as_ref().trim_end_matches('.').rsplit('.').next() == Some("localhost") =>
            {
                Self::Loopback
            }
            Host::Domain(_) => Self::Public,
        }
    }
}

/// The IPv4 address inside a mapped, compatible, NAT64 or 6to4 address.
fn embedded_ipv4(address: Ipv6Addr) -> Option<Ipv4Addr> {
    let join = |high: u16, low: u16| Ipv4Addr::from(u32::from(high) << 16 | u32::from(low));
    match address.segments() {
        [0x64, 0xFF9B, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => Some(join(high, low)),
        _ => address.to_ipv4(),
    }
}

impl Supplier {
    /// A server may send robotest no closer to this machine than it is itself.
    pub fn may_lead_to(self, scope: Scope) -> bool {
        match self {
            Self::User => true,
            Self::Server(own) => scope != Scope::LinkLocal && scope <= own,
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Public => "public",
            Self::LinkLocal => "link-local",
            Self::Private => "private",
            Self::Loopback => "loopback",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Scope::{LinkLocal, Loopback, Private, Public};
    use super::*;

    #[test]
    fn every_way_to_write_an_address_gets_its_scope() {
        for (scope, hosts) in [
            (
                Loopback,
                "127.9.9.9 0.0.0.0 0x7f.1 [::] [::1] [::ffff:127.0.0.1] LOCALHOST. a.localhost",
            ),
            (
                Private,
                "10.0.0.1 172.31.0.1 192.168.0.1 100.64.0.1 100.127.0.1 [fd00::1] [2002:a00:1::]",
            ),
            (
                LinkLocal,
                "169.254.0.1 [fe80::1] [::ffff:169.254.0.1] [64:ff9b::a9fe:1]",
            ),
            (
                Public,
                "192.0.2.1 100.128.0.1 [2001:db8::1] localhost.example notlocalhost",
            ),
        ] {
            for host in hosts.split(' ') {
                assert_eq!(
                    Scope::of_host(&format!("http://{host}").parse().unwrap()),
                    scope,
                    "{host}"
                );
            }
        }
    }

    #[test]
    fn a_server_leads_no_closer_than_it_is() {
        let all = [Public, LinkLocal, Private, Loopback];
        let reach =
            |from: Supplier| Vec::from_iter(all.into_iter().filter(|&to| from.may_lead_to(to)));
        assert_eq!(reach(Supplier::Server(Public)), [Public]);
        assert_eq!(reach(Supplier::Server(LinkLocal)), [Public]);
        assert_eq!(reach(Supplier::Server(Private)), [Public, Private]);
        assert_eq!(
            reach(Supplier::Server(Loopback)),
            [Public, Private, Loopback]
        );
        assert_eq!(reach(Supplier::User), all);
    }
}
