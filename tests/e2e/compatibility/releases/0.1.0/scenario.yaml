{
 "format": 1,
 "instances": [
  {
   "service": "vc_org",
   "name": "my-org",
   "uid": "8e450a97-fa9d-4048-b88a-f5af9927bd1c",
   "subresources": {
    "user": []
   },
   "params": {
    "vIPConfigure": [
     {
      "name": "internet-ipv4-v1",
      "count": 2
     }
    ],
    "resourceRealm": "ngcloud.ru",
    "organizationType": "iaas"
   }
  },
  {
   "service": "s3",
   "name": "my-s3",
   "uid": "161fa447-6278-4966-bc03-05253f652b9d",
   "subresources": {
    "sub_user": []
   },
   "params": {
    "resourceRealm": "s3.msk-1.ngcloud.ru",
    "displayName": "example_company"
   }
  },
  {
   "service": "postgres",
   "name": "orders",
   "uid": "afb224b5-93df-474d-9e7b-c14c2e9e0796",
   "subresources": {
    "backup": [],
    "database": [
     {
      "dbName": "orders",
      "dbOwner": "app"
     }
    ],
    "user": [
     {
      "username": "app",
      "role": "ddl_user",
      "mtlsAccess": false
     }
    ]
   },
   "params": {
    "clusterConfiguration": {
     "cpu": 500,
     "memory": 512,
     "replicas": 1,
     "disk": 10
    },
    "startupConfiguration": {
     "resourceRealm": "k8s-4-ext-nubes-ru"
    },
    "accessConfiguration": {
     "masterIpSpace": "no-needed",
     "slaveIpSpace": "no-needed",
     "masterAccessList": [],
     "slaveAccessList": []
    },
    "postgresConfiguration": {
     "version": "17",
     "poolerMaster": false,
     "poolerSlave": false,
     "sslRequired": true
    },
    "postgresConf": {
     "log_disconnections": "off",
     "log_connections": "off",
     "max_connections": 100
    },
    "backupConfiguration": {
     "s3Uid": "161fa447-6278-4966-bc03-05253f652b9d",
     "retain": 7,
     "schedule": "0 0 * * *",
     "incrementCount": 0
    },
    "autoscaleConfiguration": {
     "enabled": false,
     "schedule": 0,
     "quota": 100,
     "percent": 10
    },
    "mtlsConfiguration": {
     "type": "off",
     "durationCA": 175200,
     "durationServer": 43800
    }
   }
  },
  {
   "service": "widget",
   "name": "widget",
   "uid": "f37bc1ac-4fb1-4031-82fd-8428d83e2ef2",
   "subresources": {},
   "params": {
    "size": 3
   }
  },
  {
   "service": "vc_vdc",
   "name": "vdc",
   "uid": "60f0c634-dfdf-461b-8c6f-98049d581ec7",
   "subresources": {},
   "params": {
    "organizationUid": "8e450a97-fa9d-4048-b88a-f5af9927bd1c",
    "providerVdc": "provider",
    "storageConfig": [
     {
      "name": "ssd",
      "size": 100
     }
    ],
    "cpuGuaranteed": 0,
    "cpuAllocated": 80,
    "memAllocated": 200,
    "networkProvider": "network",
    "suffixName": "hzaertwp"
   }
  },
  {
   "service": "s3bucket",
   "name": "unfinished",
   "uid": "08cfc2ca-8927-4883-8e71-634e2ed5d690",
   "subresources": {},
   "params": {
    "s3UserUid": "161fa447-6278-4966-bc03-05253f652b9d",
    "bucketName": "unfinished",
    "maxSize": "-1",
    "readAll": false,
    "listAll": false,
    "corsAll": false,
    "placement": "HOT"
   }
  },
  {
   "service": "vc_nsxt",
   "name": "edge",
   "uid": "43db2e58-ceb7-4349-8c1b-97dc6f8313af",
   "subresources": {},
   "params": {
    "vdcUid": "60f0c634-dfdf-461b-8c6f-98049d581ec7",
    "vdcType": "vdc",
    "needEnableAVI": false,
    "virtualServicesCount": 1,
    "ipSpaceName": "internet-ipv4-v1",
    "qosProfile": "gold",
    "routedNetConfiguration": {
     "ipAddrPool": "10.10.102.0/24",
     "mainDns": "81.22.46.22",
     "secondDns": "185.247.187.77"
    }
   }
  }
 ]
}
