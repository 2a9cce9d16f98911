# One pipeline under the Flink Kubernetes Operator. README.md makes its Secret and its ConfigMap.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: millrace
spec:
  image: millrace:latest # Built from the Dockerfile, and pushed to your registry.
  flinkVersion: v2_2
  serviceAccount: flink
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
    execution.checkpointing.dir: file:///flink-data/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/savepoints
    high-availability.type: kubernetes
    high-availability.storageDir: file:///flink-data/ha
    kubernetes.operator.savepoint.format.type: NATIVE
    # The autoscaler gives each operator a parallelism of its own, and Millrace's keyed ones must share the job's.
    job.autoscaler.enabled: "false"
  job:
    jarURI: local:///opt/millrace/millrace-job.jar
    args: [/etc/millrace/pipeline.yaml]
    parallelism: 2
    upgradeMode: savepoint
  jobManager:
    resource: {cpu: 1, memory: 2048m}
  taskManager:
    resource: {cpu: 2, memory: 4096m}
  podTemplate:
    spec:
      securityContext:
        fsGroup: 9999 # The image's group `flink`.
      containers:
        - name: flink-main-container
          envFrom:
            - secretRef: {name: millrace}
          volumeMounts:
            - {name: pipeline, mountPath: /etc/millrace, readOnly: true}
            - {name: state, mountPath: /flink-data}
      volumes:
        - name: pipeline
          configMap: {name: millrace}
        - name: state
          persistentVolumeClaim: {claimName: millrace-state}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: millrace-state
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 50Gi}
