//! A bound on the work of a search. It counts steps, so an answer never depends on the machine.

/// Work that may still be done, in steps of a few nanoseconds.
#[derive(Debug)]
pub struct Budget(usize);

/// The budget ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

impl Budget {
    /// What one command may spend: about half a second.
    pub fn standard() -> Self {
        Self(80_000_000)
    }

    pub fn new(steps: usize) -> Self {
        Self(steps)
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Exhausted> {
        self.0 = self.0.checked_sub(steps).ok_or(Exhausted).inspect_err(|_| self.0 = 0)?;
        Ok(())
    }

    /// Lends `work` one part in `parts`, so that one hard question cannot starve the rest.
    pub fn share<T>(&mut self, parts: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut lent = Self(self.0 / parts);
        self.0 -= lent.0;
        let result = work(&mut lent);
        self.0 += lent.0;
        result
    }
}
