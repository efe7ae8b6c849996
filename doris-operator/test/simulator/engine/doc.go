// Package engine simulates Doris clusters and the entry points of their images. Only tests may import it.
//
// It knows nothing of Kubernetes, and nothing happens in it unless it is told to. So it can serve both the test kit
// (package simulator) and the pods on kind (command image). Its user does three things in a loop:
//
//   - Sim.Run gives a Container a turn. The container first runs its entry point (entrypoint.go).
//   - Sim.Launch lets the entry point start Doris, which then boots (boot.go).
//   - Sim.Tick lets time pass: FEs elect a master (election.go), nodes answer heartbeats (heartbeat.go), and
//     tablets are repaired and moved (scheduler.go).
//
// Clients connect through Sim.Dial and speak the MySQL protocol or HTTP. statements.go lists all SQL that is
// understood. Whenever data or a quorum is lost, the simulator records a Harm, and tests fail on that.
//
// The simulator is written from Doris's source, and shares no code with the operator. A comment that begins with
// "Source:" names the files of Doris that a rule follows. A function without one is the simulator's own.
package engine
