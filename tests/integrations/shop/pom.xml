<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>shop</artifactId>
  <version>1.0</version>
  <packaging>pom</packaging>
  <modules>
    <module>model</module>
    <module>discounts</module>
    <module>checkout</module>
  </modules>
  <properties>
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <repositories>
    <repository><id>annotations</id><url>${env.JESCAPE_REPOSITORY}</url></repository>
  </repositories>
  <!-- plugin repository -->
  <build>
    <plugins>
      <!-- plugin -->
    </plugins>
  </build>
</project>
