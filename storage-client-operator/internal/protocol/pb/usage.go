package pb

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Usage is the data of a resource of KindUsage.
type Usage struct {
	// Quota is nil if the consumer has none.
	Quota *resource.Quantity `json:"quota"`
	// Used is the amount of data. It is nil if that is unknown.
	Used *resource.Quantity `json:"used"`
	// Provisioned is the sum of the volumes' sizes. It is nil if that is unknown.
	Provisioned *resource.Quantity `json:"provisioned"`
}

// Excess says how a consumer exceeds its quota, with a condition's reason and in words. Both results are empty if
// the consumer is not known to exceed it.
func (u Usage) Excess() (reason, description string) {
	if u.exceedsQuota(u.Used) {
		return "OverQuota", fmt.Sprintf("it uses %s of %s", u.Used, u.Quota)
	}

	if u.exceedsQuota(u.Provisioned) {
		description = fmt.Sprintf("its volumes' sizes add up to %s, with a quota of %s", u.Provisioned, u.Quota)

		return "OverProvisioned", description
	}

	return "", ""
}

func (u Usage) exceedsQuota(size *resource.Quantity) bool {
	if u.Quota == nil || size == nil {
		return false
	}

	return size.Cmp(*u.Quota) > 0
}
