//! `report` over weeks and many hosts, with the clock set by hand and each host served on loopback.

#[expect(dead_code, reason = "each test crate uses a part of it")]
mod support;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use robotest::analysis::report::{Network, OnFetched, Report, ReportOptions, Site, Stage, Urgency};
use robotest::cli::exit::Exit;
use robotest::io::http::{FetchOptions, Fetcher, LocalFault, Supplier};
use robotest::io::source::Retrieval;
use robotest::io::store::{Channel, Store, VersionQuery};
use robotest::model::urls::{Origin, Target};
use robotest::model::witness::Proof;
use support::{Server, moved, ok, reply};
use tempfile::TempDir;

const DAY: i64 = 24;
const SITE: &str = "https://example.com";
const OPTIONS: ReportOptions = ReportOptions {
    most_hosts: 20,
    dialect: None,
    channel: Channel::Report,
    clock: &Timestamp::now,
};

/// One server plays every origin, and is asked for `/ORIGIN`.
struct OneServer(Fetcher, Server);

impl Network for OneServer {
    fn start(&self, origin: &Origin, _: Supplier, then: OnFetched) {
        let Self(fetcher, server) = self;
        then(
            Retrieval::fetch(fetcher, &server.at(&format!("/{origin}")).parse().unwrap()).map(
                |mut retrieval| {
                    for hop in &mut retrieval.redirects {
                        hop.to = hop.to.replace(&server.at("/"), "");
                    }
                    retrieval
                },
            ),
        );
    }

    fn is_paused(&self, _: &Origin) -> bool {
        false
    }

    fn resolver_fault(&self) -> Option<LocalFault> {
        None
    }
}

struct World {
    store: Store,
    network: OneServer,
    answers: Arc<Mutex<HashMap<String, Vec<u8>>>>,
    _folder: TempDir,
}

impl World {
    /// An origin has no file until one is set.
    fn new() -> Self {
        let answers = Arc::new(Mutex::new(HashMap::<String, Vec<u8>>::new()));
        let known = Arc::clone(&answers);
        let server = Server::start(None, move |path, out| {
            out.write_all(
                known
                    .lock()
                    .unwrap()
                    .get(&path[1..])
                    .unwrap_or(&reply(404, &[], "")),
            )
        });
        let options = FetchOptions {
            jobs: 8,
            typed: Vec::new(),
            timeout: Duration::from_secs(20),
            headers: &[],
            ca_pem: None,
            insecure: false,
            user_agent: None,
        };
        let network = OneServer(Fetcher::new(&options).unwrap(), server);
        let folder = TempDir::new().unwrap();
        Self {
            store: Store::open_or_create(&folder.path().join("store")).unwrap(),
            network,
            answers,
            _folder: folder,
        }
    }

    fn serve(&self, origin: &str, response: Vec<u8>) {
        self.answers
            .lock()
            .unwrap()
            .insert(origin.to_owned(), response);
    }

    fn report(&mut self, site: &str, options: ReportOptions, hour: i64) -> Report {
        let sites = vec![Site::parse(site, options.most_hosts).unwrap()];
        let options = ReportOptions {
            clock: &|| at(hour),
            ..options
        };
        let report =
            Report::recheck(&mut self.store, sites, options, &self.network, |_, _| {}).unwrap();
        report.mark_told(&mut self.store, options.channel).unwrap();
        report
    }

    fn check(&mut self, hour: i64, response: Vec<u8>) -> Report {
        self.serve(SITE, response);
        self.report(SITE, OPTIONS, hour)
    }
}

fn at(hour: i64) -> Timestamp {
    Timestamp::constant(1_800_000_000, 0) + SignedDuration::from_hours(hour)
}

fn blocking(path: &str) -> Vec<u8> {
    ok(format!("User-agent: *\nDisallow: {path}"))
}

fn state(report: &Report) -> (Exit, u32, Stage, Option<u32>) {
    let row = &report.rows[0];
    (
        Exit::from(report),
        row.version.number,
        row.in_effect.stage,
        row.in_effect.version,
    )
}

fn origins(report: &Report) -> Vec<&str> {
    report.rows.iter().map(|row| row.origin.as_str()).collect()
}

#[test]
fn a_first_sighting_no_change_and_a_change() {
    let mut world = World::new();
    assert_eq!(
        state(&world.check(0, blocking("/a"))),
        (Exit::Pass, 1, Stage::Current, Some(1))
    );
    let unchanged = world.check(5, blocking("/a"));
    assert_eq!(state(&unchanged), (Exit::Pass, 1, Stage::Current, Some(1)));
    assert_eq!(
        (
            unchanged.rows[0].version.first_seen,
            unchanged.rows[0].version.last_seen
        ),
        (at(0), at(5))
    );
    let changed = world.check(6, blocking("/b"));
    assert_eq!(state(&changed), (Exit::Fail, 2, Stage::Current, Some(2)));
    let (_, diff) = changed.rows[0].changes[0].access.as_ref().unwrap();
    assert_eq!(
        diff.audiences[0]
            .changes
            .iter()
            .map(|change| &change.path)
            .collect::<Vec<_>>(),
        ["/b", "/a"]
    );
}

#[test]
fn a_failure_takes_googles_course_and_then_recovers() {
    let mut world = World::new();
    world.check(-2, blocking("/a"));
    world.check(-1, ok("<html>"));
    world.check(0, reply(503, &[], ""));
    assert_eq!(
        state(&world.check(1, reply(503, &[], ""))),
        (Exit::Undetermined, 3, Stage::Paused, None)
    );
    // Another kind of failure is another version, but the clock runs on.
    assert_eq!(
        state(&world.check(13, reply(500, &[], ""))),
        (Exit::Undetermined, 4, Stage::LastGood, Some(1))
    );
    assert_eq!(
        state(&world.check(30 * DAY + 11, reply(500, &[], ""))).2,
        Stage::LastGood
    );
    assert_eq!(
        state(&world.check(31 * DAY, reply(500, &[], ""))),
        (Exit::Undetermined, 4, Stage::Expired, None)
    );
    let recovered = world.check(32 * DAY, blocking("/a"));
    assert_eq!(state(&recovered), (Exit::Fail, 5, Stage::Current, Some(5)));
    let (baseline, diff) = recovered.rows[0].changes[0].access.as_ref().unwrap();
    assert_eq!((*baseline, diff.equivalence()), (1, Proof::Proven));
    assert_eq!(
        state(&world.check(33 * DAY, reply(500, &[], ""))).2,
        Stage::Paused
    );
}

#[test]
fn a_failure_with_no_good_version_allows_everything() {
    for (before, stage, version) in [
        (403, Stage::NoGoodVersion, None),
        (500, Stage::NoGoodVersion, None),
        (404, Stage::LastGood, Some(1)),
    ] {
        let mut world = World::new();
        world.check(0, reply(before, &[], ""));
        let [first, paused, later, last] =
            [0, 1, 13, 31 * DAY].map(|hour| state(&world.check(hour, reply(503, &[], ""))));
        assert_eq!(
            (first.0, paused.2, (later.2, later.3), last.2),
            (
                Exit::Undetermined,
                Stage::Paused,
                (stage, version),
                Stage::Expired
            )
        );
    }
}

#[test]
fn a_404_is_hidden_after_30_days_and_still_checked() {
    let mut world = World::new();
    let gone = [0, 29 * DAY, 30 * DAY]
        .map(|hour| world.check(hour, reply(404, &[], format!("{hour}"))).rows[0].is_long_gone());
    assert_eq!(gone, [false, false, true]);
    let back = world.check(31 * DAY, blocking("/a"));
    assert_eq!(
        (Exit::from(&back), back.rows[0].is_long_gone()),
        (Exit::Fail, false)
    );
}

#[test]
fn recent_versions_are_listed_and_a_clock_set_back_reorders_none() {
    let mut world = World::new();
    for (hour, path) in [(0, "/a"), (DAY, "/b"), (40 * DAY, "/b"), (2 * DAY, "/c")] {
        world.check(hour, blocking(path));
    }
    let origin = Target::parse(SITE).unwrap().origin().unwrap();
    let recent = world.store.versions_since(&origin, at(10 * DAY)).unwrap();
    assert!(recent.is_empty());
    let since_then = world.store.versions_since(&origin, at(DAY)).unwrap();
    assert_eq!(
        since_then
            .iter()
            .map(|version| version.number)
            .collect::<Vec<_>>(),
        [2, 3]
    );
    assert_eq!(
        world
            .store
            .version(&origin, VersionQuery::Latest)
            .unwrap()
            .unwrap()
            .first_seen,
        at(2 * DAY)
    );
}

#[test]
fn a_clock_that_was_once_ahead_freezes_no_outage() {
    let mut world = World::new();
    world.check(0, blocking("/a"));
    let stages = [9000 * DAY, 1, 14].map(|hour| state(&world.check(hour, reply(503, &[], ""))).2);
    assert_eq!(stages, [Stage::Paused, Stage::Paused, Stage::LastGood]);
}

#[test]
fn a_domain_takes_in_its_twin_and_the_hosts_under_it() {
    let mut world = World::new();
    let sitemaps = "Sitemap: https://shop.example.com/s\nSitemap: https://notexample.com/s\nSitemap: https://example.com.test/s";
    world.serve(SITE, ok(format!("User-agent: *\nDisallow: /a\n{sitemaps}")));
    world.serve(
        "http://shop.example.com",
        moved("/https://m.shop.example.com"),
    );
    world.serve("http://www.example.com", reply(503, &[], ""));
    let hosts = [
        "www.example.com",
        "example.com",
        "shop.example.com",
        "m.shop.example.com",
    ];
    let expected: Vec<_> = hosts
        .iter()
        .flat_map(|host| [format!("https://{host}"), format!("http://{host}")])
        .collect();
    let report = world.report("www.example.com", OPTIONS, 0);
    assert_eq!(
        (origins(&report), Exit::from(&report)),
        (expected.iter().map(String::as_str).collect(), Exit::Pass)
    );
    assert_eq!(
        report.disagreements[0]
            .agreeing
            .iter()
            .map(Vec::len)
            .collect::<Vec<_>>(),
        [6, 1]
    );

    world.serve(SITE, reply(500, &[], ""));
    let broken = world.report("www.example.com", OPTIONS, 1);
    assert_eq!(
        (origins(&broken), Exit::from(&broken)),
        (origins(&report), Exit::Undetermined)
    );
    let stored = Report::stored(
        &world.store,
        vec![Site::parse("www.example.com", 20).unwrap()],
        OPTIONS,
    )
    .unwrap();
    assert_eq!(origins(&stored), expected);
    assert_eq!(origins(&world.report(SITE, OPTIONS, 2)), [SITE]);
}

#[test]
fn discovery_stops_at_the_cap() {
    let mut world = World::new();
    world.serve(
        SITE,
        ok((0..30)
            .map(|n| format!("Sitemap: https://h{n}.example.com/s\n"))
            .collect::<String>()),
    );
    for (most_hosts, rows, capped) in [(20, 40, 1), (1, 2, 1), (32, 64, 0)] {
        let report = world.report(
            "example.com",
            ReportOptions {
                most_hosts,
                ..OPTIONS
            },
            0,
        );
        assert_eq!((report.rows.len(), report.capped.len()), (rows, capped));
    }
}

#[test]
fn a_40_day_outage_alerts_at_each_stage_and_when_it_ends() {
    let (mut world, mut heard) = (World::new(), Vec::new());
    for hour in (0..42 * DAY).step_by(6) {
        world.serve(
            SITE,
            if (DAY..41 * DAY).contains(&hour) {
                reply(503, &[], "")
            } else {
                blocking("/a")
            },
        );
        let report = world.report(
            SITE,
            ReportOptions {
                channel: Channel::Alerts,
                ..OPTIONS
            },
            hour,
        );
        heard.extend(
            report
                .events(Channel::Alerts)
                .iter()
                .map(|(row, event)| (hour, event.urgency(), row.in_effect.stage)),
        );
    }
    assert_eq!(
        heard,
        [
            (DAY, Urgency::Down, Stage::Paused),
            (DAY + 12, Urgency::Down, Stage::LastGood),
            (31 * DAY + 12, Urgency::Down, Stage::Expired),
            (41 * DAY, Urgency::Recovered, Stage::Current),
        ]
    );
}

#[test]
fn an_outage_that_turns_into_a_403_is_no_recovery() {
    let mut world = World::new();
    world.check(0, blocking("/a"));
    world.check(1, reply(503, &[], ""));
    let report = world.check(2, reply(403, &[], ""));
    let events = report.events(Channel::Report);
    assert_eq!(
        Vec::from_iter(events.iter().map(|(_, event)| event.urgency())),
        [Urgency::Changed]
    );
}
