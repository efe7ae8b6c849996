// Package simulator is the test kit's model of Doris. It runs the simulator of package engine in the pods that the
// operator renders, and plays the kubelet, the guard and the cluster's DNS for them. Only tests may import it.
// Start with Model in model.go.
//
// A suite uses it like this:
//
//	testkit.Suite[R, S, *simulator.Model]{
//		NewModel: simulator.New,
//		Define: func(model *simulator.Model, outside testkit.Outside) component.Definition[R, S] {
//			dial := model.Counted(outside).Dial // for the operator's clients of the FEs and the meta service
//			...
//		},
//		Scenarios: ... Steps: {
//			{Name: "load", Disturb: func(m *simulator.Model) { m.Must(m.CreateTable("t", 12, 3)) }},
//			{Name: "6 to 3", Edit: ...},
//		},
//	}
//
// A test can do the following:
//
//   - Cause a fault: see disturb.go, engine/disturb.go and the image Unpullable.
//   - Look at the cluster: see engine/inspect.go.
//   - Run what the resource does not run itself, such as an external FE or FoundationDB: see external.go.
//   - Change how long things take, or choose a release of Doris: see engine.Settings.
//
// Model.Check fails on each engine.HarmKind that the test has not passed to Model.Tolerate. What the test itself does
// to pods and StatefulSets between rounds does not count against the operator.
//
// Three things often surprise the author of a test:
//
//   - A restart takes about eight rounds, so a rollout of many pods needs a higher Suite.Rounds.
//   - A cluster that is founded again has another ID, and its FEs have other names. Use Suite.Normalize on them.
//   - As in Doris, internal tables keep a cluster that has had three BEs from shrinking below three.
package simulator
