// Package replay records the input of an [engine.World] and plays it back.
//
// A log holds what went in, never results: an [Identity], then one frame of
// commands per tick, in Laige's LGRP version 1 format.
//
//   - To record from your own game loop, call [Create], [Recorder.Step] in place of
//     the world's Step, and [Recorder.Finish].
//   - To play a log, call [Open], [NewPlayer] and [Player.Step].
//   - To edit one, call [ReadFile] or [Parse], [Log.Append] the frames that you want to
//     a new Log, and call [Log.Encode].
//
// Package game builds a whole command line on these: run, replay, diff, inspect, selftest, shrink and fixture.
package replay
