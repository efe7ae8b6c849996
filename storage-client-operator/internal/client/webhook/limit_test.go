package webhook

import (
	"testing"

	. "github.com/onsi/gomega"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

func TestAClassIsCoveredIfItLeadsToTheClientsStorage(t *testing.T) {
	shop := &ocs.StorageClient{ObjectMeta: metav1.ObjectMeta{Name: "shop"}}
	shop.Status.Quota = new(resource.MustParse("1Gi"))

	newClaim := func(name, clientName string) ocs.StorageClaim {
		return ocs.StorageClaim{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec:       ocs.StorageClaimSpec{Type: ocs.Block, StorageClient: clientName},
		}
	}

	newClass := func(name, provisioner, claimName string) storagev1.StorageClass {
		return storagev1.StorageClass{
			ObjectMeta:  metav1.ObjectMeta{Name: name},
			Provisioner: provisioner,
			Parameters:  map[string]string{"clusterID": csi.ClusterID(claimName)},
		}
	}

	claims := []ocs.StorageClaim{
		newClaim("without-class", "shop"),
		newClaim("name-taken", "shop"),
		newClaim("of-another-client", "other"),
	}
	classes := []storagev1.StorageClass{
		newClass("copy", csi.RBDDriver, "without-class"),
		newClass("name-taken", "other.test", "name-taken"),
		newClass("of-another-client", csi.RBDDriver, "of-another-client"),
	}

	quota := limitOf(shop, claims, classes)

	want := map[string]string{"without-class": csi.RBDDriver, "copy": csi.RBDDriver}
	NewWithT(t).Expect(quota.driversByClass).To(Equal(want))
}
