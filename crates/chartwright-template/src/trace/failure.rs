//! What the render knew when an error ended it.

use chartwright_yaml::Origin;

/// What is known about an error, apart from its frames.
#[derive(Clone, Debug, Default)]
pub struct Failure {
    /// Where the value that could not be used was written, if that is outside the templates.
    pub value: Option<Origin>,
    /// Whether that value is nil.
    pub is_nil: bool,
    /// What each running definition was entered with, the innermost first.
    pub(super) dots: Vec<Dot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dot {
    pub map: Option<usize>,
    /// Whether it has Helm's own objects.
    pub is_top: bool,
}

impl Failure {
    /// Whether the innermost definition was entered with something other than a map.
    pub fn lacks_dot(&self) -> bool {
        self.dots.first().is_some_and(|dot| dot.map.is_none())
    }

    /// How many of the innermost frames passed on one `.` that lacks Helm's own objects. The frame
    /// after those chose it.
    pub fn frames_without_top(&self) -> usize {
        let is_astray = |dot: &&Dot| !dot.is_top && Some(*dot) == self.dots.first();
        self.dots.iter().take_while(is_astray).count()
    }
}
