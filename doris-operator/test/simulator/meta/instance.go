package meta

import (
	"net/http"
	"slices"
	"strconv"
)

const (
	// Deleted is the status of an instance whose data the recycler erases.
	Deleted = "DELETED"

	// builtInVault is the name of the vault that an instance is created with, whatever the request calls it.
	builtInVault = "built_in_storage_vault"
	// firstID is the ID of an instance's first vault or object store.
	firstID = "1"
	// maxObjects limits the object stores of one instance.
	maxObjects = 10

	invalidObjectMessage = "s3 conf info err, please check it"
)

// Instance is the record of one disaggregated Doris cluster. Its JSON has only the names of its vaults, and so none
// of their keys.
type Instance struct {
	ID          string     `json:"instance_id"`
	Name        string     `json:"name"`
	UserID      string     `json:"user_id"`
	Status      string     `json:"status"`
	Clusters    []*Cluster `json:"clusters,omitempty"`
	Objects     []Object   `json:"obj_info,omitempty"`
	UsesVaults  bool       `json:"enable_storage_vault"`
	ResourceIDs []string   `json:"resource_ids,omitempty"`
	VaultNames  []string   `json:"storage_vault_names,omitempty"`
	Vaults      []Vault    `json:"-"`
}

// Object is a place in an object store, and the keys for it.
type Object struct {
	ID               string `json:"id,omitempty"`
	UserID           string `json:"user_id,omitempty"`
	AK               string `json:"ak,omitempty"`
	SK               string `json:"sk,omitempty"`
	Bucket           string `json:"bucket,omitempty"`
	Prefix           string `json:"prefix,omitempty"`
	Endpoint         string `json:"endpoint,omitempty"`
	ExternalEndpoint string `json:"external_endpoint,omitempty"`
	Region           string `json:"region,omitempty"`
	Provider         string `json:"provider,omitempty"`
}

// isComplete reports whether the object is set, and has all required fields other than the provider.
func (o *Object) isComplete() bool {
	if o == nil {
		return false
	}

	required := []string{o.AK, o.SK, o.Bucket, o.Endpoint, o.Region}

	return !slices.Contains(required, "")
}

// hasSameSettings reports whether two objects differ in nothing but their ID and their user.
func (o *Object) hasSameSettings(other Object) bool {
	other.ID = o.ID
	other.UserID = o.UserID

	return other == *o
}

var providers = []string{"OSS", "S3", "COS", "OBS", "BOS", "GCP", "AZURE"}

// isValidForNewInstance reports whether the object is complete, and names a known provider.
func (o *Object) isValidForNewInstance() bool {
	return o.isComplete() && slices.Contains(providers, o.Provider)
}

// Vault is a named place for data, either in an object store or in HDFS.
type Vault struct {
	ID     string  `json:"id,omitempty"`
	Name   string  `json:"name,omitempty"`
	Object *Object `json:"obj_info,omitempty"`
	HDFS   *struct {
		Conf struct {
			FSName string `json:"fs_name"`
			User   string `json:"user,omitempty"`
		} `json:"build_conf"`
		Prefix string `json:"prefix,omitempty"`
	} `json:"hdfs_info,omitempty"`
}

// createInstance handles create_instance.
// Source: meta_service_resource.cpp.
func (s *Store) createInstance(request Request) Reply {
	instance := &Instance{
		ID:         request.InstanceID,
		Name:       request.Name,
		UserID:     request.UserID,
		Status:     Normal,
		UsesVaults: request.ObjInfo == nil,
	}

	if object := request.ObjInfo; object != nil {
		if !object.isValidForNewInstance() {
			return invalid(invalidObjectMessage)
		}

		object.ID = firstID
		instance.Objects = append(instance.Objects, *object)
	}

	if vault := request.Vault; vault != nil {
		if vault.HDFS != nil && vault.HDFS.Conf.FSName == "" {
			return invalid("invalid fs_name")
		}

		if vault.HDFS == nil && !vault.Object.isValidForNewInstance() {
			return invalid(invalidObjectMessage)
		}

		vault.ID = firstID
		vault.Name = builtInVault
		instance.Vaults = []Vault{*vault}
		instance.ResourceIDs = []string{vault.ID}
		instance.VaultNames = []string{vault.Name}
	}

	if request.InstanceID == "" {
		return invalid("instance id not set")
	}

	if s.Instances[request.InstanceID] != nil {
		return fail(http.StatusConflict, "instance already existed, instance_id=%s", request.InstanceID)
	}

	s.Instances[request.InstanceID] = instance

	return succeed(nil)
}

// getInstance handles get_instance.
func getInstance(_ *Store, instance *Instance, _ Request) Reply {
	return succeed(instance)
}

// dropInstance handles drop_instance.
// Source: meta_service_resource.cpp.
func dropInstance(_ *Store, instance *Instance, _ Request) Reply {
	if len(instance.Clusters) > 0 {
		return invalid("failed to drop instance, instance has clusters")
	}

	instance.Status = Deleted

	return succeed(nil)
}

// getStores handles get_obj_store_info.
// Source: meta_service_resource.cpp.
func getStores(_ *Store, instance *Instance, _ Request) Reply {
	type stores struct {
		Objects []Object `json:"obj_info,omitempty"`
		Vaults  []Vault  `json:"storage_vault,omitempty"`
	}

	return succeed(stores{Objects: instance.Objects, Vaults: instance.Vaults})
}

// addObject handles add_obj_info.
// Source: meta_service_resource.cpp.
func addObject(_ *Store, instance *Instance, request Request) Reply {
	switch {
	case !request.Obj.isComplete():
		return invalid(invalidObjectMessage)
	case instance.UsesVaults:
		return invalid("Storage vault doesn't support add obj info")
	case len(instance.Objects) >= maxObjects:
		return fail(http.StatusInternalServerError,
			"this instance history has greater than 10 objs, please new another instance")
	}

	if slices.ContainsFunc(instance.Objects, request.Obj.hasSameSettings) {
		return invalid("original obj infos has a same conf, please check it")
	}

	request.Obj.ID = strconv.Itoa(len(instance.Objects) + 1)
	instance.Objects = append(instance.Objects, *request.Obj)

	return succeed(nil)
}

// updateKeys handles update_ak_sk. It changes the keys of every object store that belongs to the user, or to no
// user. It changes no vault.
// Source: meta_service_resource.cpp.
func updateKeys(_ *Store, instance *Instance, request Request) Reply {
	if len(request.BucketUsers) == 0 {
		return invalid("nothing to update")
	}

	// The objects are changed in a copy, so that a call that fails changes nothing.
	objects := slices.Clone(instance.Objects)
	found := false

	for _, user := range request.BucketUsers {
		if user.AK == "" || user.SK == "" || user.UserID == "" {
			return invalid("s3 bucket info err")
		}

		for i := range objects {
			object := &objects[i]

			belongsToOtherUser := object.UserID != "" && object.UserID != user.UserID
			if belongsToOtherUser {
				continue
			}

			if object.UserID == "" && len(request.BucketUsers) > 1 {
				return invalid("fail to update old instance's obj_info")
			}

			if object.AK == user.AK && object.SK == user.SK {
				return invalid("ak sk eq original, please check it")
			}

			object.UserID = user.UserID
			object.AK = user.AK
			object.SK = user.SK
			found = true
		}
	}

	if !found {
		return invalid("fail to find the alter obj info")
	}

	instance.Objects = objects

	return succeed(nil)
}

// alterVault handles alter_s3_vault, which can change only the keys of a vault.
// Source: meta_service_resource.cpp.
func alterVault(_ *Store, instance *Instance, request Request) Reply {
	if request.Vault == nil || request.Vault.Object == nil {
		return invalid("Only s3 vault can be altered")
	}

	keys := request.Vault.Object
	changesPlace := keys.Bucket != "" || keys.Endpoint != "" || keys.Prefix != "" || keys.Provider != ""
	i := slices.Index(instance.VaultNames, request.Vault.Name)

	switch {
	case changesPlace:
		return invalid("Only ak, sk can be altered")
	case keys.AK == "" || keys.SK == "":
		return invalid("Accesskey and secretkey must be alter together")
	case i < 0:
		return invalid("invalid storage vault name, not found, name =%s", request.Vault.Name)
	case instance.Vaults[i].Object == nil:
		return invalid("%s is not s3 storage vault", request.Vault.Name)
	}

	stored := instance.Vaults[i].Object
	stored.AK = keys.AK
	stored.SK = keys.SK

	return succeed(nil)
}
