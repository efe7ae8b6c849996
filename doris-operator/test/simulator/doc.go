// Package simulator is the test kit's model of Doris: it runs the simulator of package engine in the pods that
// an operator renders. Only tests may import it.
//
//	testkit.Suite[R, S, *dorissim.Model]{
//		NewModel: dorissim.New,
//		Define: func(m *dorissim.Model, outside testkit.Outside) component.Definition[R, S] {
//			dial := m.Counted(outside).Dial // for doris.Network, and the meta service's HTTP client
//			...
//		},
//		Scenarios: ... Steps: {
//			{Name: "load", Disturb: func(m *dorissim.Model) { m.Must(m.CreateTable("t", 12, 3)) }},
//			{Name: "6 to 3", Edit: ...},
//		},
//	}
//
// To disturb it: Crash, Revive, Wipe, FillDisks, DamageReplicas, Exec, and the image Unpullable. To look: Master, Query,
// Tablets, Instance, Starts, Statements, and Why, which says what keeps each pod from being ready. For what
// the resource does not run itself: ExternalFE, ExternalMetaService and PlayFoundationDB. The fields of
// engine.Settings choose between the ways of Doris's releases.
//
// Check fails on each engine.HarmKind, unless the test has said to Tolerate it. What a test does to pods and
// StatefulSets between rounds is not held against the operator.
//
// A restart takes about eight rounds, so a rollout of many pods needs Suite.Rounds raised. A cluster that is
// founded anew has another ID, and its FEs other names: Normalize them. As in Doris, internal tables keep a
// cluster that has had three BEs from going below that.
package simulator
