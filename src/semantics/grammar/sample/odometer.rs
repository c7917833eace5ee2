//! Enumerating the choices of a procedure, in the order of a counter.

/// Takes a procedure through every series of choices that it can make, one series on each run.
#[derive(Default)]
pub(crate) struct Odometer {
    /// Each choice, and the number of its options.
    wheels: Vec<(usize, usize)>,
    next: usize,
}

impl Odometer {
    pub(crate) fn pick(&mut self, options: usize) -> usize {
        if options < 2 {
            return 0;
        }
        if self.next == self.wheels.len() {
            self.wheels.push((0, options));
        }
        self.next += 1;
        self.wheels[self.next - 1].0
    }

    /// Prepares the next run. False if there is none.
    pub(crate) fn advance(&mut self) -> bool {
        self.next = 0;
        while let Some((choice, options)) = self.wheels.pop() {
            if choice + 1 < options {
                self.wheels.push((choice + 1, options));
                return true;
            }
        }
        false
    }
}
