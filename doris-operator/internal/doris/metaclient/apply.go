package metaclient

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

type fields = map[string]any

// caller is a cloud_unique_id, from which the service reads the instance.
func caller(instanceID, name string) string { return "1:" + instanceID + ":" + name }

// GetInstance returns nil if there is none. The service says that in the words of any failed read, so nil
// only means that creating one is worth a try, which changes nothing that exists.
func (c Client) GetInstance(ctx context.Context, id string) (*Stored, error) {
	var record struct {
		ID     string        `json:"instance_id"`
		Status string        `json:"status"`
		Stores []objectStore `json:"obj_info"`
	}

	err := c.call(ctx, "get_instance", url.Values{"instance_id": {id}}, fields{}, &record)
	answer, _ := errors.AsType[failure](err)
	switch {
	case answer.status == http.StatusNotFound || says(err, "failed to get instance"):
		return nil, nil
	case err != nil:
		return nil, asRefusal(err)
	case record.ID != id:
		return nil, errors.New("the meta service answers get_instance with no instance")
	case record.Status == "DELETED":
		return nil, doris.Refusal("instance " + id + " has been dropped, and its data is being erased. Use another instance_id")
	case len(record.Stores) > 0:
		return &Stored{stores: record.Stores}, nil
	}

	var storage struct {
		Vaults []vault `json:"storage_vault"`
	}
	if err := c.call(ctx, "get_obj_store_info", nil, fields{"cloud_unique_id": caller(id, "operator")}, &storage); err != nil {
		return nil, asRefusal(err)
	}

	return &Stored{vaults: storage.Vaults}, nil
}

// ApplyInstanceMeta creates the instance, or brings its keys up to date. A doris.Refusal takes a person.
func (c Client) ApplyInstanceMeta(ctx context.Context, instance Instance) error {
	stored, err := c.GetInstance(ctx, instance.ID)
	if err != nil || instance.Matches(stored) {
		return err
	}

	if err := c.CreateOrUpdateObjectMeta(ctx, instance, stored); err != nil {
		return err
	}

	switch after, err := c.GetInstance(ctx, instance.ID); {
	case err != nil || instance.Matches(after):
		return err
	case stored == nil:
		return errors.New("the meta service does not show instance " + instance.ID + " as it was asked to create it")
	}

	return doris.Refusal(
		"the meta service has not taken the new keys, as releases without alter_s3_vault do not. " +
			"Run ALTER STORAGE VAULT, or upgrade it")
}

// CreateOrUpdateObjectMeta makes the one write that brings what is stored, if anything, to what is wanted.
func (c Client) CreateOrUpdateObjectMeta(ctx context.Context, instance Instance, stored *Stored) error {
	if stored == nil {
		err := c.call(ctx, "create_instance", nil, instance.body, nil, instance.secrets()...)
		if answer, _ := errors.AsType[failure](err); answer.status == http.StatusConflict {
			return nil
		}

		return asRefusal(err)
	}

	wanted := instance.store
	store, vaultName := stored.find(wanted)
	if store == nil {
		return doris.Refusal("instance " + instance.ID + " exists, and keeps no data under that bucket and prefix. They cannot change: put them back, or use another instance_id")
	}

	operation := "alter_s3_vault"

	body := fields{
		"cloud_unique_id": caller(instance.ID, "operator"),
		"vault":           fields{"name": vaultName, "obj_info": fields{"ak": wanted.AK, "sk": wanted.SK}},
	}

	if vaultName == "" {
		operation = "update_ak_sk"

		body = fields{
			"instance_id": instance.ID,
			"internal_bucket_user": []fields{{
				"user_id": cmp.Or(store.UserID, wanted.UserID),
				"ak":      wanted.AK,
				"sk":      wanted.SK,
			}},
		}
	}

	return asRefusal(c.call(ctx, operation, nil, body, nil, append(instance.secrets(), store.SK, store.AK)...))
}
