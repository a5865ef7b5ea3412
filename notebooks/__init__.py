"""The course: numbered lessons for the SageMath kernel."""
