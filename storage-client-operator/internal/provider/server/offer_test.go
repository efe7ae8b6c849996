package server

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

func TestAShareIsInAPoolThatIsOnOfferForItsType(t *testing.T) {
	offer := Offer{BlockPools: []string{"rbd", "ssd"}, FileSystem: "files", DataPools: []string{"data"}}
	poolsByType := map[pb.Claim_Type][]string{
		pb.Claim_TYPE_BLOCK:       offer.BlockPools,
		pb.Claim_TYPE_SHARED_FILE: offer.DataPools,
	}

	// The type 2 is one that the protocol does not have.
	claimTypes := rapid.Int32Range(0, 2)
	profiles := rapid.OneOf(rapid.SampledFrom([]string{"", "rbd", "ssd", "data"}), rapid.String())

	rapid.Check(t, func(t *rapid.T) {
		request := &pb.Claim{
			Type:    pb.Claim_Type(claimTypes.Draw(t, "type")),
			Profile: profiles.Draw(t, "profile"),
		}

		offered := poolsByType[request.GetType()]
		isKnownProfile := request.GetProfile() == "" || slices.Contains(offered, request.GetProfile())
		wantAccepted := len(offered) > 0 && isKnownProfile

		spec, err := offer.specFor(&storage.StorageConsumer{}, request)

		if accepted := err == nil; accepted != wantAccepted {
			t.Fatalf("%v is answered with %v", request, err)
		}
		if err != nil {
			return
		}

		wantsFiles := request.GetType() == pb.Claim_TYPE_SHARED_FILE
		getsFiles := spec.FileSystem == "files"

		if !slices.Contains(offered, spec.Pool) || getsFiles != wantsFiles {
			t.Fatalf("%v gets %v", request, spec)
		}
	})
}
