mod matches;
mod pitch;
mod serve;
