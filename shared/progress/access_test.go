package progress_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// embedding is a kind whose status embeds Progress.
type embedding struct {
	metav1.ObjectMeta
	Status struct {
		progress.Progress
		Phase string
	}
}

// converting is a kind with its own type of condition. It stores only the type of each condition.
type converting struct {
	metav1.ObjectMeta
	Status struct {
		ObservedGeneration *int64
		Conditions         []string
		PendingSteps       []metav1.Condition
	}
}

func (c *converting) GetConditions() []metav1.Condition {
	var conditions []metav1.Condition
	for _, name := range c.Status.Conditions {
		conditions = append(conditions, metav1.Condition{Type: name})
	}

	return conditions
}

func (c *converting) SetConditions(conditions []metav1.Condition) {
	c.Status.Conditions = nil
	for _, condition := range conditions {
		c.Status.Conditions = append(c.Status.Conditions, condition.Type)
	}
}

var sample = progress.Progress{
	ObservedGeneration: new(int64(3)),
	Conditions:         []metav1.Condition{{Type: "Ready"}},
	PendingSteps:       []metav1.Condition{{Type: "rollout"}},
}

func TestProgressIsWrittenBesideTheOtherStatusFields(t *testing.T) {
	g := NewWithT(t)
	resource := &embedding{}
	resource.Status.Phase = "Running"
	g.Expect(progress.Check(resource)).To(Succeed())

	progress.Set(resource, sample)

	g.Expect(resource.Status.Progress).To(Equal(sample))
	g.Expect(resource.Status.Phase).To(Equal("Running"))
	g.Expect(progress.Of(resource)).To(Equal(sample))
}

func TestAKindMayHaveItsOwnTypeOfCondition(t *testing.T) {
	g := NewWithT(t)
	resource := &converting{}
	g.Expect(progress.Check(resource)).To(Succeed())

	progress.Set(resource, sample)

	g.Expect(resource.Status.Conditions).To(Equal([]string{"Ready"}))
	g.Expect(progress.Of(resource)).To(Equal(sample))
}

func TestCheckNamesWhatAStatusLacks(t *testing.T) {
	g := NewWithT(t)

	type noStatus struct{ metav1.ObjectMeta }

	type wrongType struct {
		metav1.ObjectMeta
		Status struct{ ObservedGeneration int64 }
	}

	g.Expect(progress.Check(&noStatus{})).To(MatchError(ContainSubstring("needs a Status")))
	g.Expect(progress.Check(&wrongType{})).To(MatchError(ContainSubstring("lacks the field ObservedGeneration *int64")))
}
