package server

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

func TestAShareIsInAPoolThatIsOnOfferForItsType(t *testing.T) {
	offer := Offer{BlockPools: []string{"rbd", "ssd"}, FileSystem: "files", DataPools: []string{"data"}}
	pools := map[pb.Claim_Type][]string{
		pb.Claim_TYPE_BLOCK:       offer.BlockPools,
		pb.Claim_TYPE_SHARED_FILE: offer.DataPools,
	}

	rapid.Check(t, func(t *rapid.T) {
		request := &pb.Claim{
			Type:    pb.Claim_Type(rapid.Int32Range(0, 2).Draw(t, "type")),
			Profile: rapid.OneOf(rapid.SampledFrom([]string{"", "rbd", "ssd", "data"}), rapid.String()).Draw(t, "profile"),
		}

		offered := pools[request.GetType()]
		valid := len(offered) > 0 && (request.GetProfile() == "" || slices.Contains(offered, request.GetProfile()))

		spec, err := offer.specFor(&storage.StorageConsumer{}, request)
		if valid != (err == nil) {
			t.Fatalf("%v is answered with %v", request, err)
		}

		isFiles := request.GetType() == pb.Claim_TYPE_SHARED_FILE
		if valid && (!slices.Contains(offered, spec.Pool) || isFiles != (spec.FileSystem == "files")) {
			t.Fatalf("%v gets %v", request, spec)
		}
	})
}
