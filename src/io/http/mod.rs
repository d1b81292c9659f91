//! HTTP. All of reqwest and tokio is here, behind a [`Fetcher`] that plain threads call.

mod body;
mod client;
mod dns;
mod exchange;
mod failure;
mod scheduler;
mod send;

use std::collections::HashSet;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::Semaphore;

pub use crate::model::urls::{Scope, Supplier};
pub use body::{Body, Ending};
pub use client::{FetchOptions, Header, SettingError};
pub use exchange::{Exchange, FinalResponse, Redirect, Request, describe_status};
pub use failure::{Failure, FetchError, LocalFault};

use self::client::Clients;
use self::dns::Lookups;
use self::scheduler::Scheduler;
use crate::io::sync::{lock, parallelism};
use crate::model::urls::Origin;

/// The most fetches that may run at once, and how many do unless the user says otherwise.
pub const MOST_JOBS: usize = 4096;
pub const USUAL_JOBS: usize = 256;

/// Started by the first request, and never dropped: that would wait for DNS lookups, which can
/// outlast any timeout. Each lookup takes a thread, and must not wait for one on the fetch's time.
static RUNTIME: LazyLock<Result<Runtime, LocalFault>> = LazyLock::new(|| {
    // The runtime panics rather than fails if it runs out of descriptors halfway.
    let spare = (0..3)
        .map(|_| std::io::pipe())
        .collect::<Result<Vec<_>, _>>()
        .map(drop);
    let mut builder = Builder::new_multi_thread();
    builder
        .worker_threads(parallelism())
        .max_blocking_threads(2 * MOST_JOBS)
        .enable_all();
    spare
        .and_then(|()| builder.build())
        .map_err(|error| LocalFault::Resources(error.to_string()))
});

/// Makes the requests of one run. Clones share their limits.
#[derive(Clone)]
pub struct Fetcher(Arc<Shared>);

struct Shared {
    timeout: Duration,
    clients: Clients,
    scheduler: Scheduler,
    /// One for each body that is being unpacked and read.
    readers: LazyLock<Arc<Semaphore>>,
    lookups: Lookups,
    /// The origins that the user gave, which may have any address.
    given: Mutex<HashSet<Origin>>,
}

impl Shared {
    fn is_given(&self, origin: &Origin) -> bool {
        lock(&self.given).contains(origin)
    }
}

/// A result that is on its way.
pub struct Pending<T>(Receiver<T>);

impl<T> Pending<T> {
    pub fn wait(self) -> T {
        self.0
            .recv()
            .expect("a fetch that is started runs to its end")
    }
}

impl Fetcher {
    pub fn new(options: &FetchOptions) -> Result<Self, SettingError> {
        Ok(Self(Arc::new(Shared {
            timeout: options.timeout,
            clients: Clients::new(options)?,
            scheduler: Scheduler::new(options.jobs, scheduler::descriptors_for(options.jobs)),
            readers: LazyLock::new(|| Arc::new(Semaphore::new(parallelism()))),
            lookups: Lookups::default(),
            given: Mutex::new(
                options
                    .typed
                    .iter()
                    .filter_map(|target| target.origin())
                    .collect(),
            ),
        })))
    }

    /// Lets servers lead to an origin that the user gave in a list. It gets no secrets.
    pub fn allow(&self, origin: Origin) {
        lock(&self.0.given).insert(origin);
    }

    /// How many fetches run at once.
    pub fn jobs(&self) -> usize {
        self.0.scheduler.jobs()
    }

    /// Whether `origin` has asked to be left alone for now.
    pub fn is_paused(&self, origin: &Origin) -> bool {
        self.0.scheduler.is_paused(origin)
    }

    /// The fault, if the lookups so far show that this machine's resolver is down.
    pub fn resolver_fault(&self) -> Option<LocalFault> {
        self.0.lookups.fault()
    }

    /// Queues a fetch, and hands what comes of it to `read` on another thread. Few reads run at
    /// once, and each keeps its fetch's slot, which bounds the bodies in memory. So `read` must
    /// not wait for another fetch.
    pub fn start(
        &self,
        request: Request,
        read: impl FnOnce(Result<Exchange, LocalFault>) + Send + 'static,
    ) {
        let runtime = match &*RUNTIME {
            Ok(runtime) => runtime,
            Err(fault) => return read(Err(fault.clone())),
        };
        let shared = Arc::clone(&self.0);
        runtime.spawn(async move {
            let mut turn = shared
                .scheduler
                .turn(shared.timeout.saturating_sub(request.spent));
            // Thousands may be queued, so only a fetch that has its turn gets the memory to run in.
            turn.begin().await;
            let result = Box::pin(shared.exchange(request, &mut turn)).await;
            let _reader = scheduler::acquire(Arc::clone(&shared.readers)).await;
            let _ = tokio::task::spawn_blocking(move || read(result)).await;
        });
    }

    /// Queues a fetch whose result the caller will wait for.
    pub fn get(&self, request: Request) -> Pending<Result<Exchange, LocalFault>> {
        let (sender, receiver) = channel();
        self.start(request, move |result| drop(sender.send(result)));
        Pending(receiver)
    }
}
