package metaclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// ApplyInstanceMeta creates the instance, or brings its access keys up to date. If the error is a doris.Refusal, a
// person has to act.
func (c Client) ApplyInstanceMeta(ctx context.Context, instance Instance) error {
	stored, err := c.GetInstance(ctx, instance.ID)
	if err != nil {
		return err
	}

	if instance.Matches(stored) {
		return nil
	}

	return c.CreateOrUpdateObjectMeta(ctx, instance, stored)
}

// CreateOrUpdateObjectMeta makes the one write that turns what is stored into what is wanted, and reads it back.
// stored is nil if the instance does not exist, and must not already match.
func (c Client) CreateOrUpdateObjectMeta(ctx context.Context, instance Instance, stored *Stored) error {
	if stored == nil {
		return c.createInstance(ctx, instance)
	}

	return c.updateKeys(ctx, instance, stored)
}

// GetInstance returns what the meta service has stored for an instance, or nil if it finds none.
//
// The meta service reports a missing instance in the same words as any other failed read. So nil does not prove that
// there is no instance. It is still safe to create one then, because that never changes an instance that exists.
func (c Client) GetInstance(ctx context.Context, id string) (*Stored, error) {
	var record struct {
		ID     string        `json:"instance_id"`
		Status string        `json:"status"`
		Stores []objectStore `json:"obj_info"`
	}

	err := c.call(ctx, getInstanceRequest(id), &record)
	if hasStatus(err, http.StatusNotFound) || hasMessage(err, "failed to get instance") {
		return nil, nil
	}

	if err != nil {
		return nil, asRefusal(err)
	}

	if record.ID != id {
		return nil, errors.New("the meta service answers get_instance with no instance")
	}

	if record.Status == "DELETED" {
		return nil, doris.Refusal(
			"instance " + id + " has been dropped, and its data is being erased. Use another instance_id")
	}

	if len(record.Stores) > 0 {
		return &Stored{stores: record.Stores}, nil
	}

	vaults, err := c.getVaults(ctx, id)
	if err != nil {
		return nil, err
	}

	return &Stored{vaults: vaults}, nil
}

func getInstanceRequest(id string) request {
	return request{operation: "get_instance", query: url.Values{"instance_id": {id}}, body: object{}}
}

// getVaults needs a call of its own, because an instance's record holds only the names of its vaults.
func (c Client) getVaults(ctx context.Context, instanceID string) ([]vault, error) {
	req := request{
		operation: "get_obj_store_info",
		body:      object{"cloud_unique_id": cloudUniqueID(instanceID)},
	}

	var result struct {
		Vaults []vault `json:"storage_vault"`
	}

	if err := c.call(ctx, req, &result); err != nil {
		return nil, asRefusal(err)
	}

	return result.Vaults, nil
}

func (c Client) createInstance(ctx context.Context, instance Instance) error {
	req := request{operation: "create_instance", body: instance.createBody, secrets: instance.secrets()}

	// A conflict means that the instance exists after all. Reading it back shows whether it is the one that is wanted.
	err := c.call(ctx, req, nil)
	if err != nil && !hasStatus(err, http.StatusConflict) {
		return asRefusal(err)
	}

	applied, err := c.isApplied(ctx, instance)
	if err != nil {
		return err
	}

	if !applied {
		return fmt.Errorf("after the request to create it, instance %s is missing from the meta service, "+
			"or has other settings", instance.ID)
	}

	return nil
}

// updateKeys replaces the access keys of the instance's object store. Nothing else of an instance can change.
func (c Client) updateKeys(ctx context.Context, instance Instance, stored *Stored) error {
	current, vaultName := stored.findStore(instance.store)
	if current == nil {
		return doris.Refusal("instance " + instance.ID + " already exists with another bucket and prefix. " +
			"They cannot change: put them back, or use another instance_id")
	}

	var req request
	if vaultName == "" {
		req = updateStoreKeysRequest(instance, current)
	} else {
		req = updateVaultKeysRequest(instance, vaultName)
	}

	req.secrets = append(instance.secrets(), current.SecretKey, current.AccessKey)

	if err := c.call(ctx, req, nil); err != nil {
		return asRefusal(err)
	}

	applied, err := c.isApplied(ctx, instance)
	if err != nil {
		return err
	}

	if !applied {
		return doris.Refusal("the meta service has not stored the new keys, which happens in releases without " +
			"alter_s3_vault. Run ALTER STORAGE VAULT, or upgrade the meta service")
	}

	return nil
}

// updateStoreKeysRequest is for an instance that was created before Doris had vaults.
func updateStoreKeysRequest(instance Instance, current *objectStore) request {
	user := object{
		"user_id": cmp.Or(current.UserID, instance.store.UserID),
		"ak":      instance.store.AccessKey,
		"sk":      instance.store.SecretKey,
	}

	return request{
		operation: "update_ak_sk",
		body:      object{"instance_id": instance.ID, "internal_bucket_user": []object{user}},
	}
}

func updateVaultKeysRequest(instance Instance, vaultName string) request {
	keys := object{"ak": instance.store.AccessKey, "sk": instance.store.SecretKey}

	return request{
		operation: "alter_s3_vault",
		body: object{
			"cloud_unique_id": cloudUniqueID(instance.ID),
			"vault":           object{"name": vaultName, "obj_info": keys},
		},
	}
}

// isApplied reads the instance back, and reports whether it is as wanted.
func (c Client) isApplied(ctx context.Context, instance Instance) (bool, error) {
	stored, err := c.GetInstance(ctx, instance.ID)
	if err != nil {
		return false, err
	}

	return instance.Matches(stored), nil
}
