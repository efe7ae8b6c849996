package pb

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Usage is the data of KindUsage. A size is nil if there is none, or if it is unknown.
type Usage struct {
	Quota *resource.Quantity `json:"quota"`
	Used  *resource.Quantity `json:"used"`
	// Provisioned is the sum of the volumes' sizes.
	Provisioned *resource.Quantity `json:"provisioned"`
}

// Excess says how a consumer is over its quota. Both results are empty if it is not known to be.
func (u Usage) Excess() (reason, description string) {
	exceeds := func(size *resource.Quantity) bool { return u.Quota != nil && size != nil && size.Cmp(*u.Quota) > 0 }

	switch {
	case exceeds(u.Used):
		return "OverQuota", fmt.Sprintf("it uses %s of %s", u.Used, u.Quota)
	case exceeds(u.Provisioned):
		return "OverProvisioned", fmt.Sprintf(
			"its volumes' sizes add up to %s, with a quota of %s", u.Provisioned, u.Quota)
	}

	return "", ""
}
