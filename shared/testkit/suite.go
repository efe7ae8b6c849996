// Package testkit searches an operator for the bugs that crashes, lost replies, stale reads and edits bring out. It
// runs the production reconciler against a real API server, under the operator's own RBAC, and simulates the workload
// controllers, the kubelet and the garbage collector itself.
//
// An operator fills in a Suite, and calls Run. Each search has a file of its own. All are built on a World, in which
// nothing moves until the test plays a round. Most compare a run that has faults with a clean run of the same scenario.
//
// Only tests may import it.
package testkit

import (
	"context"
	"fmt"
	"io/fs"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

// Suite is what an operator supplies for one kind R, with state S and a model M of its outside system.
type Suite[R component.Resource, S any, M Model] struct {
	Env *testenv.Env
	// Account is the operator's identity, usually from Env.InstallChartRBAC.
	Account *rest.Config
	Scheme  *runtime.Scheme
	// CRDs holds the kind's CRD as *.yaml.
	CRDs fs.FS
	// Namespace is for an operator whose objects are cluster-scoped or in several namespaces. Worlds then have
	// the whole API server, one at a time, and this is where objects go by default.
	Namespace string
	// Confined is true if the operator has rights only in that Namespace.
	Confined bool

	// NewModel returns an outside system in which nothing has happened yet.
	NewModel func() M
	// Define returns the production definition, connected to the model. It is called again after each
	// crash, and what it returns must remember nothing. Every write to the model has to go through outside.
	Define func(model M, outside Outside) component.Definition[R, S]
	// Beside, if set, returns the operator's other kinds that this one works through. They run in the same
	// process, under the same faults, and a scenario's Objects settle before its resource is created.
	Beside func(model M, outside Outside) []Companion
	// Immutable is for a kind whose spec cannot be edited, so that its scenarios need no edits.
	Immutable bool

	Scenarios []Scenario[R, M]
	Fields    Fields[R]
	// Normalize, if set, removes from an object what may differ between two correct runs, such as generated
	// IDs. It must also remove any copy of the spec, which would pass for the effect of every field.
	Normalize func(*unstructured.Unstructured)
	// PublicKeys are keys of Secrets whose true values anybody can learn elsewhere, such as a server's fingerprint.
	// The search for Secrets lets those be shown, and still looks for its marker in their place.
	PublicKeys []string
	// Irreplaceable are kinds of children whose deletion loses data, so that the operator must not make one again.
	Irreplaceable []string
	// Fit gives a resource, or one of a scenario's Objects, requests and limits as a user would for a namespace that
	// demands them: at least 10m and 128Mi. It is for Mutations, and is called again after each edit.
	Fit func(client.Object)
	// Rounds bounds how long a step may take to settle. The default is 100.
	Rounds int
}

// Model stands in for the outside system. Its methods may be called from several goroutines.
type Model interface {
	// Run is called in each round for each pod that has started. waiting, if set, is the kubelet's reason why the
	// containers cannot run.
	Run(ctx context.Context, pod *corev1.Pod, objects client.Reader) (ready bool, waiting string)
	// Stop ends a pod's containers.
	Stop(pod *corev1.Pod)
	// Tick lets time pass, and reports whether the system is still changing by itself.
	Tick() (busy bool)
	// Check verifies the operator's invariants. It is called after each of the operator's writes, and a pod that
	// is terminating then is one that the operator has deleted.
	Check(ctx context.Context, objects client.Reader) error
	// State describes the system, leaving out what may differ between two correct runs.
	State() string
}

// Actor is a Model that also changes objects, as another operator would. It has a turn in each round.
type Actor interface {
	Act(ctx context.Context, admin client.Client, namespace string) error
}

// Finisher is a Model whose containers can end, as those of a Job do.
type Finisher interface {
	// Exit is asked after each Run of a pod that is never restarted. The message is its termination message.
	Exit(pod *corev1.Pod) (code int32, message string, exited bool)
}

// Timetable is a Model that says when a CronJob runs. The kit does not read the schedule.
type Timetable interface {
	// Due is asked while the CronJob may start a Job. If it returns true, one is started.
	Due(cronJob *batchv1.CronJob) bool
}

var (
	_ kubesim.Finisher  = Finisher(nil)
	_ kubesim.Timetable = Timetable(nil)
)

// Outside performs one write to the outside system, so that the kit can count it, crash after it or
// lose its reply. The effect names it, in the same words in every run. A write that fails must change nothing.
type Outside func(effect string, write func() error) error

// Scenario is a resource and what then happens to it. Faults are injected into its steps, and into the
// resource's creation if it has none.
type Scenario[R component.Resource, M Model] struct {
	Name string
	// Objects are what the resource refers to. They and the resource need names, but no namespace.
	Objects []client.Object
	// Given, if set, prepares the outside system before the resource is created.
	Given    func(M)
	Resource R
	// Stalls is true if the creation rightly ends in a Stalled condition.
	Stalls bool
	Steps  []Step[R, M]
	// Once is for a task that must end Stalled, and not run again, if it is deleted and created anew.
	Once bool
}

// Step is one event, after which the operator must settle. Set one of Edit, Disturb and Delete.
type Step[R component.Resource, M Model] struct {
	Name    string
	Edit    func(R)
	Disturb func(M)
	Delete  bool
	// Stalls is true if the right end is a Stalled condition.
	Stalls bool
}

// Search names one way of looking for bugs. docs/test-kit.md describes each.
type Search string

// The searches.
const (
	Crashes        Search = "Crashes"
	LostReplies    Search = "LostReplies"
	StaleReads     Search = "StaleReads"
	CoalescedEdits Search = "CoalescedEdits"
	EveryField     Search = "EveryField"
	Drift          Search = "Drift"
	Stability      Search = "Stability"
	Secrets        Search = "Secrets"
	Mutations      Search = "Mutations"
	BadNeighbour   Search = "BadNeighbour"
)

// Searches returns every search.
func Searches() []Search {
	return []Search{
		Crashes, LostReplies, StaleReads, CoalescedEdits, EveryField,
		Drift, Stability, Secrets, Mutations, BadNeighbour,
	}
}

// Run runs every search as a subtest, with the options that the environment gives. With -short it runs only Crashes.
func (s Suite[R, S, M]) Run(t *testing.T) {
	t.Helper()

	options, err := OptionsFromEnvironment()
	if err != nil {
		t.Fatal(err)
	}

	for _, search := range Searches() {
		t.Run(string(search), func(t *testing.T) {
			if testing.Short() && search != Crashes {
				t.Skip("run `make test-long` for this search")
			}

			t.Parallel()

			coverage, err := s.Search(t, search, options)
			if err != nil {
				t.Fatal(err)
			}

			t.Logf("seed %d: %s", options.Seed, coverage)
		})
	}
}

// Search runs one search. It returns what it covered, or the first bug that it found.
func (s Suite[R, S, M]) Search(t *testing.T, search Search, options Options) (coverage string, err error) {
	t.Helper()

	searches := map[Search]func(*World[R, S, M], *chooser) (string, error){
		Crashes:        searchCrashes[R, S, M],
		LostReplies:    searchLostReplies[R, S, M],
		StaleReads:     searchStaleReads[R, S, M],
		CoalescedEdits: searchCoalescedEdits[R, S, M],
		EveryField:     searchFields[R, S, M],
		Drift:          searchDrift[R, S, M],
		Stability:      searchStability[R, S, M],
		Secrets:        searchSecrets[R, S, M],
		Mutations:      searchMutations[R, S, M],
		BadNeighbour:   searchBadNeighbours[R, S, M],
	}

	if searches[search] == nil {
		return "", fmt.Errorf("there is no search %q", search)
	}

	coverage, err = searches[search](s.NewWorld(t), newChooser(options, search))
	if err != nil {
		return "", fmt.Errorf("%w\nTo repeat it: %s", err, options)
	}

	return coverage, nil
}
