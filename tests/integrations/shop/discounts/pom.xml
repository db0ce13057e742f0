<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>example</groupId><artifactId>shop</artifactId><version>1.0</version></parent>
  <artifactId>discounts</artifactId>
  <dependencies>
    <dependency><groupId>example</groupId><artifactId>model</artifactId><version>1.0</version></dependency>
    <dependency><groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-stdlib</artifactId><version>debian</version></dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <groupId>org.jetbrains.kotlin</groupId>
        <artifactId>kotlin-maven-plugin</artifactId>
        <version>1.3.31</version>
        <executions><execution><goals><goal>compile</goal></goals></execution></executions>
        <configuration><sourceDirs><sourceDir>src/main/kotlin</sourceDir></sourceDirs></configuration>
      </plugin>
    </plugins>
  </build>
</project>
